"""The page function `figure`."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from site_builder.content import averaging
from site_builder.content.charts import description
from site_builder.content.charts.chart import Chart
from site_builder.content.charts.grouping import Grouping, Roles, Values, group
from site_builder.content.charts.heatmap import heatmap
from site_builder.content.charts.options import AxisOptions, ChartOptions, checked_height
from site_builder.content.charts.series import SeriesPlot
from site_builder.content.digits import notation
from site_builder.content.rows import Names, Rows, as_dict, read
from site_builder.content.tables import cells, sheets
from site_builder.content.tables.table import Table
from site_builder.data.pictures import Picture, as_picture
from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.renderers.html.figure import figure_html
from site_builder.renderers.plotly import author_figure
from site_builder.templating.page import Html, Page

ROWS_SHOWN = 500


def figure(
    page: Page,
    data: Any,
    x: str | None = None,
    y: Names = None,
    color: Names = None,
    *,
    facet: Names = None,
    kind: str = "line",
    mean: bool | None = None,
    spread: bool | str = True,
    error: str = "sd",
    over: Names = None,
    lines: Mapping[str, float] | None = None,
    log_x: bool = False,
    log_y: bool = False,
    x_range: Sequence[Any] | None = None,
    y_range: Sequence[Any] | None = None,
    title: str | None = None,
    caption: str | None = None,
    alt: str | None = None,
    labels: Mapping[Any, str] | None = None,
    formats: str | Mapping[str, str] | None = None,
    colors: Mapping[Any, str] | None = None,
    height: int | None = None,
    id: str | None = None,
) -> Chart:
    """Means of `y` against `x`, with a series for each value of `color`; or a figure that the lab made."""
    levels = as_dict(lines, "lines", '{"teacher": 0.98}')
    axes = AxisOptions("x", log_x, x_range), AxisOptions("y", log_y, y_range)
    options = ChartOptions(kind, spread, levels, *axes, checked_height(height))
    pinned = _pinned(page, colors)
    ready_made = data if isinstance(data, Figure) else as_picture(data)
    if ready_made is None:
        records = read(data, "figure")
        roles = _roles(records, x, y, color, facet, over, kind)
        is_averaged = (records.results is not None or kind != "scatter") if mean is None else mean
        words = page.wording(records, labels, formats, roles.metrics)
        uncertainty = page.uncertainty(error)
        grouping = group(
            records, roles, words, uncertainty if spread else None, is_averaged, kind == "heatmap"
        )
        chart = _chart_of_rows(page, records, grouping, options, pinned, id)
    else:
        drawing_options = (
            x,
            y,
            color,
            facet,
            mean,
            over,
            lines,
            labels,
            formats,
            kind != "line",
            error != "sd",
        )
        if any(drawing_options) or any(axis.is_set for axis in axes):
            raise LabError(
                "With a picture or a Plotly figure, figure() takes only title, caption, alt, height, id "
                "and, for Plotly, colors."
            )
        if isinstance(ready_made, Picture):
            chart = _chart_of_picture(ready_made, caption or title, options.height)
        else:
            chart = _chart_of_plotly(page, ready_made, pinned, options.height, id)
    return replace(
        chart,
        title=chart.title if title is None else str(title),
        caption=str(caption or chart.caption),
        alt=str(alt or chart.alt),
        number=page.caption_number("Figure", id),
    )


def embed(page: Page, spec: dict[str, Any]) -> Html:
    """A notebook's Plotly output, which no template prints."""
    return Html(figure_html(figure(page, Figure(spec)), page.output))


def _pinned(page: Page, colors: Any) -> Mapping[Any, str]:
    """Keys are looked up in the dicts themselves, which note those that are used."""
    sources: list[Any] = [as_dict(colors, "colors", '{"binary": "blue"}'), page.colors]
    return ChainMap(*sources)


def _roles(records: Rows, x: Names, y: Names, color: Names, facet: Names, over: Names, kind: str) -> Roles:
    x_name = records.one(x, "x")
    metrics = list(dict.fromkeys(records.pick(y, "y"))) or [records.one(y, "y")]
    series = records.pick(color, "color")
    if kind == "heatmap":
        metrics, series = _value_and_rows(records, metrics, series)
    repeats = ["seed"] if over is None else records.pick(over, "over")
    return Roles(x_name, metrics, series, records.pick(facet, "facet"), repeats)


def _value_and_rows(records: Rows, y: list[str], color: list[str]) -> tuple[list[str], list[str]]:
    """In a heat map `color` is the value and `y` names the rows, unless only `y` can be the value."""

    def is_value(names: list[str]) -> bool:
        if len(names) != 1 or names[0] in records.parameters:
            return False
        return not any(isinstance(row.get(names[0]), str) for row in records.rows)

    if is_value(color):
        return color, y
    if color and is_value(y):
        return y, color
    raise LabError(
        'A heat map takes the names along its sides as x and y, and one metric as color, such as color="ap".'
    )


def _chart_of_rows(
    page: Page,
    records: Rows,
    grouping: Grouping,
    options: ChartOptions,
    pinned: Mapping[Any, str],
    id: str | None,
) -> Chart:
    roles, words = grouping.roles, grouping.words
    if options.kind == "heatmap":
        graph = heatmap(grouping, options.height)
    else:
        graph = SeriesPlot(grouping, options, pinned, _whole_grid(page, records, roles.color)).graph()
    signs = notation(page.site.language)
    graph = replace(graph, separators=signs.decimal + signs.group)
    levels = {
        words.name(name): words.show(y, words.spec(roles.metrics[0])) for name, y in options.lines.items()
    }
    groups = (sample.rows for sample in grouping.samples)
    uncertainty = grouping.uncertainty if grouping.sheet.has_spread else None
    return Chart(
        graph,
        alt=description.alt_text(grouping, graph, levels),
        title=records.results.title if records.results else "",
        caption=f"{description.subject(grouping)}.",
        note=averaging.note(records, groups, roles.metrics, words, uncertainty),
        table=_data_table(page, records, grouping, id),
    )


def _data_table(page: Page, records: Rows, grouping: Grouping, id: str | None) -> Table:
    """Its first rows are shown, and go into the numbers that `live-lab diff` compares."""
    roles, sheet = grouping.roles, grouping.sheet
    shown = replace(grouping.printed, rows=grouping.printed.rows[:ROWS_SHOWN])
    subject = f"{records.results or 'rows'} figure by {roles.x}"
    cells.record(page.numbers, subject, replace(sheet, rows=sheet.rows[:ROWS_SHOWN]), shown)
    return Table(sheet, shown, page.download_name(id, records, roles.metrics, [roles.x, *roles.color]))


def _whole_grid(page: Page, records: Rows, names: list[str]) -> list[Values]:
    """The values that these parameters take together in the experiments, of which the rows may be a part."""
    if not records.results or not names or not set(names) <= set(records.parameters):
        return []
    points = (
        point for name in records.results.experiments for point in page.provider.experiment(name).points
    )
    return [tuple(point[name] for name in names) for point in points if set(names) <= set(point)]


def _chart_of_picture(picture: Picture, words: str | None, height: int | None) -> Chart:
    return Chart(picture, alt=picture.description or str(words or picture), height=height)


def _chart_of_plotly(
    page: Page, made: Figure, pinned: Mapping[Any, str], height: int | None, id: str | None
) -> Chart:
    height = height or checked_height(made.spec.get("layout", {}).get("height"))
    spec, title = author_figure.fitted(made.spec, pinned)
    summary = author_figure.description(spec)
    chart = Chart(Figure(spec), alt=summary, title=title, caption=summary, height=height)
    rows, labels = author_figure.rows(spec, ROWS_SHOWN + 1)
    if not rows:
        return chart
    records = read(rows, "figure")
    sheet = sheets.whole(rows, records.names)
    shown = cells.printed(
        replace(sheet, rows=sheet.rows[:ROWS_SHOWN]), page.wording(records, labels, None, [])
    )
    table = Table(sheet, shown, page.download_name(id, None, [], []))
    return replace(chart, table=table, has_all_rows=len(rows) <= ROWS_SHOWN)
