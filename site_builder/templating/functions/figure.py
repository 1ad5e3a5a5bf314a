"""The page function `figure`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.content.charts import series
from site_builder.content.charts.chart import Chart
from site_builder.content.charts.colors import Style, styles
from site_builder.content.rows import Names, Rows, as_dict, is_number, listed, read, within
from site_builder.content.tables import cells, sheets
from site_builder.content.wording import Wording
from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.renderers.export import jsonable
from site_builder.renderers.html import assets
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.table import download_url
from site_builder.renderers.plotly import author_figure
from site_builder.renderers.plotly.series_traces import Spec
from site_builder.templating.page import Html, Page

HEIGHT = 380
MOST_BYTES = 20_000_000
ROWS_SHOWN = 500


def figure(
    page: Page,
    data: Any,
    x: str | None = None,
    y: Names = None,
    color: str | None = None,
    *,
    kind: str = "line",
    mean: bool | None = None,
    spread: bool | str = True,
    over: Names = None,
    lines: Mapping[str, float] | None = None,
    log_x: bool = False,
    log_y: bool = False,
    x_range: Sequence[float] | None = None,
    y_range: Sequence[float] | None = None,
    title: str | None = None,
    caption: str | None = None,
    alt: str | None = None,
    labels: Mapping[Any, str] | None = None,
    formats: str | Mapping[str, str] | None = None,
    colors: Mapping[Any, str] | None = None,
    height: int | None = None,
) -> Html:
    """Means of `y` against `x` with their spread, a series for each value of `color`; or a Plotly figure."""
    if isinstance(data, Figure):
        if any((x, y, color, lines, log_x, log_y, x_range, y_range, labels, formats, kind != "line")):
            raise LabError(
                "With a Plotly figure, figure() takes only title, caption, alt, height and colors."
            )
        return embed(page, data.spec, caption, title=title, alt=alt, colors=colors, height=height)

    records = read(data, "figure")
    results = records.results
    plot = series.plot(
        records,
        records.one(x, "x"),
        records.pick(y, "y") or [records.one(y, "y")],
        None if color is None else records.one(color, "color"),
        mean=(results is not None or kind != "scatter") if mean is None else mean,
        over=["seed"] if over is None else records.pick(over, "over"),
    )
    words = page.wording(records, labels, formats, listed(y))
    levels = as_dict(lines, "lines", '{"teacher": 0.98}')
    chart = Chart(plot, words, kind, spread, levels, log_x, log_y, x_range, y_range)
    spec = chart.spec(_styles(page, records, plot, _pinned(page, colors)))
    name = results.experiment if results else "figure"
    table = _table(page, series.sheet(plot), words, name, subject=f"{results or 'rows'} figure by {x}")
    title = results.title if title is None and results else title
    return _html(page, spec, table, title, caption or chart.caption(), alt or chart.alt(), height)


def embed(
    page: Page,
    spec: Spec,
    caption: str | None = None,
    *,
    title: str | None = None,
    alt: str | None = None,
    colors: Mapping[Any, str] | None = None,
    height: int | None = None,
) -> Html:
    """Shows a Plotly figure from its JSON."""
    height = height or spec.get("layout", {}).get("height")
    spec, own_title = author_figure.fitted(spec, _pinned(page, colors))
    rows, labels = author_figure.rows(spec, ROWS_SHOWN + 1)
    table: dict[str, Any] = {"sheet": None}
    if rows:
        sheet = sheets.whole(rows, read(rows, "figure").names)
        table = _table(page, sheet, Wording(labels, {}), "figure", is_whole=len(rows) <= ROWS_SHOWN)
    title, description = own_title if title is None else title, author_figure.description(spec)
    return _html(page, spec, table, title, caption or description, alt or description, height)


def _pinned(page: Page, colors: Any) -> dict[Any, str]:
    return {**page.colors, **as_dict(colors, "colors", '{"binary": "blue"}')}


def _styles(page: Page, records: Rows, plot: series.Plot, pinned: Mapping[Any, str]) -> list[Style]:
    """The whole grid takes its colours first, so that a selection of it keeps them."""
    if len(plot.metrics) > 1 or not plot.color:
        keys: list[Any] = [
            f"{each.value}, {each.metric}" if plot.color else each.metric for each in plot.series
        ]
        grid: list[Any] = []
    else:
        keys = [str(each.value) for each in plot.series]
        known = plot.color in records.parameters and records.results
        points = page.provider.experiment(known.experiment).points if known else []
        grid = [str(point[plot.color]) for point in points if plot.color in point]
    found = styles(grid + keys, pinned)
    return [found[key] for key in keys]


def _table(
    page: Page, sheet: sheets.Sheet, words: Wording, name: str, subject: str = "", is_whole: bool = True
) -> dict[str, Any]:
    top = replace(sheet, rows=sheet.rows[:ROWS_SHOWN])
    shown = cells.printed(top, words)
    if subject:
        cells.record(page.numbers, subject, top, shown)
    download = download_url(sheet) if is_whole else None
    return {"sheet": shown, "cut": len(sheet.rows) > ROWS_SHOWN, "download": download, "name": name}


def _html(
    page: Page, spec: Spec, table: dict[str, Any], title: str | None, caption: str, alt: str, height: Any
) -> Html:
    height = HEIGHT if height is None else height
    if not is_number(height) or not 50 <= height <= 5000:
        raise LabError(f"height takes 50 to 5,000 pixels, not {height!r:.60}.")
    data = json.dumps(jsonable(spec), separators=(",", ":"))
    within(len(data), MOST_BYTES, "bytes of data in a figure")
    page.files.update(assets.plotly())
    # An attribute, as no search indexes those. In single quotes, JSON's double ones need no escaping.
    for character in "&<>'":
        data = data.replace(character, f"\\u{ord(character):04x}")
    texts = {"title": title, "caption": caption, "alt": alt}
    return Html(
        markup("figure.html", spec=data, height=height, wide=author_figure.is_wide(spec), **texts, **table)
    )
