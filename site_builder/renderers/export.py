"""Rows as CSV and JSON, for readers' downloads and for `live-lab export`."""

import csv
import datetime
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.content.tables.sheets import Cell, Column, Sheet
from site_builder.data.kinds import Failure, missing
from site_builder.data.pictures import Picture

FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
SPREAD_NAMES = {"sd": "std", "sem": "sem", "ci": "ci95"}


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """A column for each name that some row has. A missing value is an empty field."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    return csv_lines([names, *([row.get(name) for name in names] for row in rows)]) if names else ""


def sheet_csv(sheet: Sheet) -> str:
    """A table's unrounded values. Spreads, and the counts of means that lack trials, get own columns."""
    spread_name = SPREAD_NAMES[sheet.uncertainty.kind]
    columns = [
        fields
        for place, column in enumerate(sheet.columns)
        for fields in _csv_columns(column, sheet.cells(place), spread_name)
    ]
    return csv_lines(zip(*columns, strict=True))


def csv_lines(lines: Iterable[Iterable[Any]]) -> str:
    """Lines end in \\n, which a text stream turns into the platform's own."""
    return "".join(map(_line, lines))


def to_json(rows: Sequence[Mapping[str, Any]]) -> str:
    return json.dumps(jsonable(rows), ensure_ascii=False, indent=2)


def jsonable(value: Any) -> Any:
    """Data that strict JSON can hold: NaN and the infinities become null, and a duration its seconds."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    return value.file_name if isinstance(value, Picture) else str(value)


def _csv_columns(column: Column, cells: list[Cell], spread_name: str) -> list[list[Any]]:
    """Each starts with its heading."""
    is_duration = any(isinstance(cell.value, datetime.timedelta) for cell in cells)
    name = f"{column} (s)" if is_duration else str(column)
    columns = [[name, *(cell.value if cell.trials else cell.failure for cell in cells)]]
    if any(cell.spread for cell in cells):
        columns.append([f"{name} {spread_name}", *(cell.spread for cell in cells)])
    if any(cell.trials and cell.lacking for cell in cells):
        columns.append([f"{column} n", *(cell.trials for cell in cells)])
    return columns


def _line(values: Iterable[Any]) -> str:
    # The writer quotes only the characters of its own line end, so it keeps \r\n and we cut that off.
    line = io.StringIO()
    csv.writer(line).writerow(map(_field, values))
    return line.getvalue().removesuffix("\r\n") + "\n"


def _field(value: Any) -> Any:
    if missing(value):
        return ""
    if isinstance(value, list | tuple | dict):
        return json.dumps(jsonable(value), ensure_ascii=False)
    if isinstance(value, datetime.datetime):  # with a space, which spreadsheets read and a T they do not
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, Failure):
        value = value.name
    elif not isinstance(value, int | float):
        value = jsonable(value)
    if isinstance(value, str) and FORMULA.match(value):
        return f"'{value}"  # or a spreadsheet would run it
    return value
