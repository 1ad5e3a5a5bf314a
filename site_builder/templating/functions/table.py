"""The page function `table`."""

from collections.abc import Mapping
from typing import Any

from site_builder.content import averaging
from site_builder.content.rows import Names, Rows, listed, read
from site_builder.content.tables import cells, ranking, sheets
from site_builder.content.tables.table import Table
from site_builder.data.rows import grouped
from site_builder.errors import LabError
from site_builder.templating.page import Page


def table(
    page: Page,
    data: Any,
    rows: Names = None,
    columns: Names = None,
    value: Names = None,
    *,
    best: bool | str | Mapping[str, str] | None = None,
    spread: bool = True,
    error: str = "sd",
    caption: str | None = None,
    labels: Mapping[Any, str] | None = None,
    formats: str | Mapping[str, str] | None = None,
    sort: Names = None,
    folded: bool | str = False,
    id: str | None = None,
) -> Table:
    """Means over whatever `rows` and `columns` leave out, or with neither `rows` nor `value` every row."""
    records, uncertainty = read(data, "table"), page.uncertainty(error)
    is_averaged = rows is not None or value is not None
    if is_averaged:
        keys = records.pick(rows, "rows")
        across = None if columns is None else records.one(columns, "columns")
        kept = [*keys, across] if across else keys
        metrics = records.pick(value, "value") or _all_metrics(records, kept)
        sheet = sheets.pivot(records, keys, across, metrics, uncertainty)
    else:
        sheet, kept = _every_row(records, columns), []
        metrics = [column.name for column in sheet.columns if not column.is_key]
    if not spread:
        sheet = sheets.without_spread(sheet)
    if best:
        goals = best if isinstance(best, Mapping) else dict.fromkeys(metrics, best)
        records.pick(list(goals), "best")
        sheet = ranking.with_best(sheet, goals)
    sheet = ranking.in_order(sheet, list(map(str, listed(sort))))

    words = page.wording(records, labels, formats, metrics)
    printed = cells.printed(sheet, words)
    cells.record(page.numbers, _subject(records, is_averaged), sheet, printed)
    note = ""
    if is_averaged:
        groups = grouped(records.rows, kept).values()
        note = averaging.note(records, groups, metrics, words, uncertainty if sheet.has_spread else None)
    if any(text.remark for row in printed.rows for text in row):
        note += " Brackets say how many trials gave a value."
    return Table(
        sheet,
        printed,
        name=page.download_name(id, records, metrics if is_averaged else [], kept),
        caption=str(caption or ""),
        note=note.strip(),
        number=page.caption_number("Table", id),
        fold=f"Full table ({words.show(len(sheet.rows))} rows)" if folded is True else str(folded or ""),
    )


def _all_metrics(records: Rows, kept: list[str]) -> list[str]:
    taken = {*kept, *records.parameters}
    metrics = [name for name in records.names if name not in taken and records.has_mean(name)]
    if not metrics:
        raise LabError("table() finds no metric to average. Name one with value=.")
    return metrics


def _every_row(records: Rows, columns: Names) -> sheets.Sheet:
    """The parameters tell the rows apart, or else a first column that is not a number."""
    names = records.pick(columns, "columns") or list(dict.fromkeys(records.parameters + records.names))
    first = [name for name in names[:1] if not records.has_mean(name)]
    return sheets.whole(records.rows, names, records.parameters or first)


def _subject(records: Rows, is_averaged: bool) -> str:
    """What `live-lab diff` calls the table."""
    if records.results is None:
        return f"table of {', '.join(records.names[:4])}"
    return f"{records.results} {'table' if is_averaged else 'full table'}"
