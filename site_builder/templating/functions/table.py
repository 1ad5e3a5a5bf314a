"""The page function `table`."""

from collections.abc import Mapping
from typing import Any

from site_builder.content.rows import Names, Rows, listed, read
from site_builder.content.tables import cells, sheets
from site_builder.content.wording import wording
from site_builder.errors import LabError
from site_builder.renderers.html.markup import markup
from site_builder.templating.page import Html, Page


def table(
    page: Page,
    data: Any,
    rows: Names = None,
    columns: Names = None,
    value: Names = None,
    *,
    best: bool | str | Mapping[str, str] | None = None,
    spread: bool = True,
    caption: str | None = None,
    labels: Mapping[Any, str] | None = None,
    formats: str | Mapping[str, str] | None = None,
    sort: Names = None,
    folded: bool | str = False,
) -> Html:
    """Means over whatever `rows` and `columns` leave out, or with neither `rows` nor `value` every row."""
    records = read(data, "table")
    averaged = rows is not None or value is not None
    sheet = _means(records, rows, columns, value) if averaged else _every_row(records, columns)
    metrics = [column.name for column in sheet.columns if not column.is_key]
    if not spread:
        sheet = sheets.without_spread(sheet)
    if best:
        goals = best if isinstance(best, Mapping) else dict.fromkeys(metrics, best)
        records.pick(list(goals), "best")
        sheet = sheets.with_best(sheet, goals)
    sheet = sheets.in_order(sheet, list(map(str, listed(sort))))

    shown = cells.printed(sheet, wording(labels, formats, metrics))
    kind = "table" if averaged else "full table"
    subject = f"{records.results} {kind}" if records.results else f"table of {', '.join(records.names[:4])}"
    cells.record(page.numbers, subject, sheet, shown)
    html = markup(
        "table.html",
        sheet=shown,
        caption=caption,
        fold=f"Full table ({len(sheet.rows):,} rows)" if folded is True else folded,
        download=cells.download(sheet),
        name=records.results.experiment if records.results else "table",
    )
    return Html(html)


def _means(records: Rows, rows: Names, columns: Names, value: Names) -> sheets.Sheet:
    keys = records.pick(rows, "rows")
    across = None if columns is None else records.one(columns, "columns")
    used = {*keys, across, *records.parameters}
    values = records.pick(value, "value") or [
        name for name in records.names if name not in used and records.is_numeric(name)
    ]
    if not values:
        raise LabError("table() finds no metric to average. Name one with value=.")
    return sheets.pivot(records, keys, across, values)


def _every_row(records: Rows, columns: Names) -> sheets.Sheet:
    names = records.pick(columns, "columns") or list(dict.fromkeys(records.parameters + records.names))
    texts = [name for name in names[:1] if not records.is_numeric(name)]
    return sheets.whole(records.rows, names, records.parameters or texts)
