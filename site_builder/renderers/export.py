"""Rows as CSV and JSON, for readers' downloads and for `live-lab export`."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.content.digits import missing

FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")


def to_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """A column for each name that some row has. A missing value is an empty field."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    return csv_lines([names, *([row.get(name) for name in names] for row in rows)]) if names else ""


def csv_lines(lines: Iterable[Iterable[Any]]) -> str:
    """Lines end in \\n, which a text stream turns into the platform's own."""
    return "".join(map(_line, lines))


def to_json(rows: Sequence[Mapping[str, Any]]) -> str:
    return json.dumps(jsonable(rows), ensure_ascii=False, indent=2)


def jsonable(value: Any) -> Any:
    """Data that strict JSON can hold: NaN and the infinities become null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    return str(value)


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
    if isinstance(value, str) and FORMULA.match(value):
        return f"'{value}"  # or a spreadsheet would run it
    return value
