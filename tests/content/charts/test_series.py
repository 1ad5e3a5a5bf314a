import math
import re
from datetime import date

import pytest

from site_builder.data.results import Results
from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.templating.functions.figure import figure
from site_builder.templating.functions.table import table
from tests.figures import SWEEP


def series(graph):
    return graph.facets[0].series


def places(one):
    return [point.x for point in one.points], [point.y for point in one.points]


def test_each_series_has_its_means_spread_colour_and_shape(graph):
    binary, full = series(graph(SWEEP, x="width", y="ap", color="head"))
    assert (binary.name, places(binary)) == ("binary", ([2, 8], pytest.approx([0.61, 0.91])))
    assert binary.points[0].reach == pytest.approx((0.60, 0.62))
    assert binary.style.color != full.style.color and binary.style.symbol != full.style.symbol


@pytest.mark.parametrize(
    ("error", "spread", "words"),
    [("sd", 0.01, "standard deviation"), ("sem", 0.01, "standard error"), ("ci", 0.12706, "95%")],
)
def test_error_chooses_the_spread_and_the_note_names_it(page, error, spread, words):
    chart = figure(page, SWEEP, "width", "ap", "head", error=error, caption="Mine.")
    assert series(chart.drawing)[0].points[0].reach[1] == pytest.approx(0.61 + spread, abs=1e-5)
    assert words in chart.note and "2 seeds" in chart.note


def test_the_note_says_what_was_pooled_and_nothing_if_nothing_was(page):
    note = figure(page, SWEEP, "width", "ap", spread=False).note
    assert "4 values" in note and "head" in note and "±" not in note
    assert figure(page, SWEEP, "width", "ap", ["head", "seed"]).note == ""


@pytest.mark.parametrize("formats", [None, ".1%"])
def test_hover_has_the_digits_of_a_table(page, graph, formats):
    rows = [{"a": a, "b": 0.831 * a + noise} for a in (1, 2) for noise in (-0.0041, 0.0041, 0.328 * (a - 1))]
    in_table = [f"b: {row[1]}" for row in table(page, rows, "a", value="b", formats=formats).printed.rows]
    assert [point.hover[0] for point in series(graph(rows, "a", "b", formats=formats))[0].points] == in_table


@pytest.mark.parametrize(
    ("options", "xs"),
    [
        ({"x": "params"}, [200, 800]),
        ({"x": "seconds"}, [2.25, 8.25]),
        ({"x": "seconds", "over": []}, [2, 2.5, 8, 8.5]),
        ({"x": "width", "mean": False}, [2, 2, 8, 8]),
    ],
)
def test_points_group_by_the_parameters_that_decide_x(graph, options, xs):
    assert places(series(graph(SWEEP, y="ap", color="head", **options))[0])[0] == xs


def test_a_long_curve_is_averaged_over_seeds_inside_a_band(graph):
    rows = [{"seed": seed, "epoch": n, "loss": n + 2 * seed} for seed in (0, 1) for n in range(30)]
    [line] = series(graph(Results("fit", "Fit", ("seed",), rows), x="epoch", y="loss"))
    assert places(line)[1] == list(range(1, 31))
    assert (line.has_band, line.band[0], line.band[-1], len(line.marked)) == (True, (0, 2), (0, 0), 6)


def test_none_in_a_grid_is_a_value_like_any_other(graph):
    depths = Results("trees", "Trees", ("depth",), [{"depth": 1, "ap": 0.5}, {"depth": None, "ap": 0.9}])
    drawn = graph(depths, "depth", "ap", labels={None: "any"})
    assert ([tick.text for tick in drawn.x.ticks], places(series(drawn)[0])[1]) == (["1", "any"], [0.5, 0.9])


def test_a_scatter_of_plain_rows_keeps_each_and_a_nan_leaves_a_gap(graph):
    rows = [{"a": 1, "b": 2}, {"a": 1, "b": 4}, {"a": 2, "b": math.nan}]
    assert places(series(graph(rows, "a", "b", kind="scatter"))[0])[1] == [2, 4, None]
    assert places(series(graph(rows, "a", "b"))[0])[1] == [3, None]


def test_a_screen_reader_hears_the_lowest_and_highest_bar(page):
    rows = [{"a": name, "b": value} for name, value in zip("uvw", (2, 3, 1), strict=True)]
    assert figure(page, rows, "a", "b", kind="bar").alt == "Bar chart of b against a. b: 1 at w to 3 at v."


def test_added_results_pool_their_seeds_in_one_point(graph):
    more = Results("more", "More", SWEEP.parameters, [row | {"seed": row["seed"] + 2} for row in SWEEP.rows])
    binary, _ = series(graph(SWEEP + more, "params", "ap", "head"))
    assert [(point.x, point.hover[-1]) for point in binary.points] == [(200, "n = 4"), (800, "n = 4")]


def test_several_metrics_and_combinations_are_series(graph):
    assert [name for name, _ in graph(SWEEP, "width", ["ap", "seconds"]).legend] == ["ap", "seconds"]
    combined = graph(SWEEP, "seed", "ap", ["head", "width"], colors={"full, 8": "grey"})
    assert [name for name, _ in combined.legend] == ["binary, 2", "binary, 8", "full, 2", "full, 8"]
    assert (combined.legend_title, combined.legend[-1][1].color) == ("head, width", "grey")


def test_facets_share_their_axes_and_colours(graph):
    drawn = graph(SWEEP, "seed", "ap", "head", facet="width")
    narrow, wide = drawn.facets
    assert (narrow.title, wide.title) == ("width = 2", "width = 8")
    assert [one.style for one in narrow.series] == [one.style for one in wide.series]
    assert places(wide.series[0])[1] == pytest.approx([0.9, 0.92])
    assert drawn.y.shows(0.475) and drawn.y.shows(0.92)


def test_bars_stand_on_zero_side_by_side_unless_their_colour_repeats_x(graph):
    drawn = graph(SWEEP, "width", "ap", "head", kind="bar")
    (left, width), (right, _) = (one.bar for one in series(drawn))
    assert drawn.y.ends[0] == 0 and left == -right and right - left >= width
    assert [one.bar[0] for one in series(graph(SWEEP, "head", "ap", "head", kind="bar"))] == [0, 0]


def test_a_series_keeps_its_colour_in_a_selection_and_where_it_is_pinned(graph):
    def colors(data, **options):
        return [one.style.color for one in series(graph(data, "width", "ap", "head", **options))]

    assert colors(SWEEP.where(head="full")) == colors(SWEEP)[1:]
    assert colors(SWEEP, colors={"full": "blue"}) == ["orange", "blue"]
    assert colors([{"width": 1, "ap": 1, "head": "pinned"}]) == ["red"]


@pytest.mark.parametrize("names", [{"y": "head", "color": "ap"}, {"y": "ap", "color": "head"}])
def test_a_heat_map_has_a_mean_in_each_cell(page, names):
    chart = figure(page, SWEEP, x="width", kind="heatmap", **names)
    drawn = chart.drawing
    assert [[tick.text for tick in axis.ticks] for axis in (drawn.x, drawn.y)] == [
        ["2", "8"],
        ["binary", "full"],
    ]
    tiles = {(tile.x, tile.y): tile for tile in drawn.facets[0].tiles}
    assert (tiles[1, 0].text, tiles[1, 0].share, tiles[0, 1].share) == ("0.910", 1, 0)
    assert "Highest: 0.910 at 8, binary" in chart.alt and "2 seeds" in chart.note


def test_a_heat_map_leaves_out_cells_without_a_value(graph):
    rows = [{"a": 1, "b": "u", "c": 5}, {"a": 2, "b": "v", "c": 5}, {"a": 2, "b": "u", "c": None}]
    assert [tile[:2] for tile in graph(rows, "a", "b", "c", kind="heatmap").facets[0].tiles] == [
        (0, 0),
        (1, 1),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": None}, "x takes one name"),
        ({"y": "app"}, "Did you mean 'ap'"),
        ({"y": "head"}, "not a number"),
        ({"facet": "haed"}, "Did you mean 'head'"),
        ({"kind": "lines"}, "Did you mean 'line'"),
        ({"kind": "heatmap", "y": "head"}, "one metric as color"),
        ({"kind": "heatmap", "color": "head", "log_x": True}, "takes no lines"),
        ({"x": "seed", "log_x": True}, "cannot show 0"),
        ({"x": "head", "log_x": True}, "need numbers"),
        ({"y_range": [1]}, "[low, high]"),
        ({"y_range": [1, 1]}, "[low, high]"),
        ({"error": "std"}, "sem"),
        ({"error": "ci", "color": ["head", "seed"]}, "at least 2"),
        ({"lines": {"teacher": math.nan}}, "'teacher' must be a number"),
        ({"color": "head", "colors": {"full": "bleu"}}, "Did you mean 'blue'"),
        ({"height": "tall"}, "height takes"),
        ({"data": Figure({"data": []})}, "takes only"),
        ({"data": [{"width": 1, "ap": None}]}, "nothing to draw"),
        ({"data": [{"width": None, "ap": 1}]}, "nothing to draw"),
        ({"data": [{"width": date(2024, 1, 1), "ap": 1}], "log_x": True}, "cannot show a date"),
        ({"data": [{"width": n, "ap": 1} for n in range(101)], "color": "width"}, "limit of 100"),
        ({"data": [{"width": n, "ap": 1} for n in range(37)], "facet": "width"}, "limit of 36"),
    ],
)
def test_bad_input_is_named(page, options, message):
    with pytest.raises(LabError, match=re.escape(message)):
        figure(page, **{"data": SWEEP, "x": "width", "y": "ap"} | options)
