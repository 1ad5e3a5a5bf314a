import json
import math
import re
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup

from site_builder.data.results import Results
from site_builder.data.values import Figure
from site_builder.errors import LabError
from site_builder.renderers.html.search import searchable
from site_builder.templating.functions.figure import figure


@pytest.fixture
def soup(page):
    return lambda *args, **options: BeautifulSoup(figure(page, *args, **options).html, "html.parser")


@pytest.fixture
def spec(soup):
    return lambda *args, **options: json.loads(soup(*args, **options).find("live-figure")["data-spec"])


def cells(soup):
    return [[cell.get_text() for cell in row.select("th, td")] for row in soup.select("tr")]


def test_each_series_has_its_means_spread_colour_and_shape(spec, sweep):
    binary, full = spec(sweep, x="width", y="ap", color="head")["data"]
    assert (binary["name"], binary["x"]) == ("binary", [2, 8])
    assert binary["y"] == pytest.approx([0.61, 0.91])
    assert binary["error_y"]["array"] == pytest.approx([0.01, 0.01])
    assert binary["marker"]["color"] != full["marker"]["color"]
    assert binary["marker"]["symbol"] != full["marker"]["symbol"]


@pytest.mark.parametrize(
    ("options", "places"),
    [
        ({"x": "params"}, [200, 800]),
        ({"x": "seconds"}, [2.25, 8.25]),
        ({"x": "seconds", "over": []}, [2, 2.5, 8, 8.5]),
        ({"x": "width", "mean": False}, [2, 2, 8, 8]),
    ],
)
def test_points_group_by_the_parameters_that_decide_x(spec, sweep, options, places):
    assert spec(sweep, y="ap", color="head", **options)["data"][0]["x"] == places


def test_a_long_curve_is_averaged_over_seeds_inside_a_band(spec):
    rows = [{"seed": seed, "epoch": n, "loss": n + 2 * seed} for seed in (0, 1) for n in range(30)]
    band, line = spec(Results("fit", "Fit", ("seed",), rows), x="epoch", y="loss")["data"]
    assert line["y"] == list(range(1, 31))
    assert (band["fill"], band["y"][0], band["y"][-1]) == ("toself", 2, 0)


def test_none_in_a_grid_is_a_value_like_any_other(spec):
    depths = Results("trees", "Trees", ("depth",), [{"depth": 1, "ap": 0.5}, {"depth": None, "ap": 0.9}])
    [line] = spec(depths, "depth", "ap", labels={None: "any"})["data"]
    assert (line["x"], line["y"]) == (["1", "any"], [0.5, 0.9])


def test_a_scatter_of_plain_rows_keeps_each_and_a_nan_leaves_a_gap(spec):
    rows = [{"a": 1, "b": 2}, {"a": 1, "b": 4}, {"a": 2, "b": math.nan}]
    assert spec(rows, "a", "b", kind="scatter")["data"][0]["y"] == [2, 4, None]
    assert spec(rows, "a", "b")["data"][0]["y"] == [3, None]


def test_strings_on_an_axis_stay_strings(spec):
    axis = spec([{"v": "3.9", "t": 1}, {"v": "3.10", "t": 2}], "v", "t", kind="bar")["layout"]["xaxis"]
    assert (axis["type"], axis["categoryarray"]) == ("category", ["3.9", "3.10"])


def test_several_metrics_are_series(soup, spec, sweep):
    assert [trace["name"] for trace in spec(sweep, "width", ["ap", "seconds"])["data"]] == ["ap", "seconds"]
    assert cells(soup(sweep, "width", ["ap", "seconds"]))[0] == ["width", "ap", "seconds"]


def test_a_series_keeps_its_colour_in_a_selection_and_where_it_is_pinned(spec, sweep):
    def colors(data, **options):
        return [trace["marker"]["color"] for trace in spec(data, "width", "ap", "head", **options)["data"]]

    assert colors(sweep.where(head="full")) == colors(sweep)[1:]
    assert colors(sweep, colors={"full": "blue"}) == ["var(--ll-orange)", "var(--ll-blue)"]
    assert colors([{"width": 1, "ap": 1, "head": "pinned"}]) == ["var(--ll-red)"]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([2, 4, 8, 16, 32], ["2", "4", "8", "16", "32"]),
        ([38, 41, 2132], ["50", "100", "200", "500", "1,000", "2,000"]),
        ([1, 2, 10**6], ["1", "10", "100", "1,000", "10,000", "100,000", "1M"]),
    ],
)
def test_a_log_axis_has_readable_ticks(spec, values, ticks):
    rows = [{"x": value, "y": 1} for value in values]
    assert spec(rows, "x", "y", log_x=True)["layout"]["xaxis"]["ticktext"] == ticks


def test_a_range_is_in_the_units_of_the_data(spec, sweep):
    assert spec(sweep, "width", "ap", log_x=True, x_range=[1, 100])["layout"]["xaxis"]["range"] == [0, 2]


def test_a_figure_has_a_title_a_caption_a_text_alternative_and_a_table(page, soup, sweep):
    html = soup(sweep, "params", "ap", "head", labels={"ap": "AP"}, lines={"teacher": 0.99})
    assert html.select_one(".ll-figure-title").get_text() == "A sweep"
    assert "mean ± standard deviation of 2 values" in html.figcaption.get_text()
    assert "binary: 0.61 at 200 to 0.91 at 800" in html.find("live-figure")["aria-label"]
    assert cells(html)[:2] == [["head", "width", "params", "AP"], ["binary", "2", "200", "0.610 ± 0.010"]]
    assert "0.610 ± 0.010" in page.numbers.values()
    assert BeautifulSoup(searchable(str(html)), "html.parser").table is None


def test_a_plotly_figure_is_read_back_from_its_typed_arrays(soup):
    heatmap = go.Figure(go.Heatmap(z=np.array([[1.5, 2], [3, 4]]), x=["a", "b"], y=np.array([10, 300])))
    heatmap.update_layout(title="Heat", xaxis_title="Letter", height=300)
    assert "bdata" in heatmap.to_json()
    html = soup(Figure(json.loads(heatmap.to_json())))
    assert cells(html)[:4] == [
        ["Letter", "y", "z"],
        ["a", "10", "1.5"],
        ["b", "10", "2.0"],
        ["a", "300", "3.0"],
    ]
    assert html.select_one(".ll-figure-title").get_text() == "Heat"
    assert html.find("live-figure")["style"] == "height: 300px"
    assert "template" not in html.find("live-figure")["data-spec"]


def test_plotly_traces_take_the_site_s_colours_unless_they_chose_one(spec):
    traces = [{"name": "pinned", "line": {"color": "#636EFA"}}, {"name": "free"}, {"line": {"color": "pink"}}]
    colors = [trace["line"]["color"] for trace in spec(Figure({"data": traces}))["data"]]
    assert colors == ["var(--ll-red)", "var(--ll-blue)", "pink"]


def test_a_large_figure_shows_its_first_rows_and_says_so(soup):
    html = soup(Figure({"data": [{"x": list(range(2000)), "y": list(range(2000))}]}))
    assert len(html.select("tbody tr")) == 500
    assert "first 500 rows" in html.get_text()


def test_plotly_is_published_without_being_imported():
    code = (
        "import sys; from site_builder.renderers.html import assets;"
        "from site_builder.templating.functions import figure;"
        "assert all(path.is_file() for path in assets.plotly().values());"
        "assert not {'plotly', 'numpy', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": None}, "x takes one name"),
        ({"y": "app"}, "Did you mean 'ap'"),
        ({"y": "head"}, "not a number"),
        ({"kind": "lines"}, "Did you mean 'line'"),
        ({"x": "seed", "log_x": True}, "cannot show 0"),
        ({"x": "head", "log_x": True}, "need numbers"),
        ({"y_range": [1]}, "[low, high]"),
        ({"lines": {"teacher": math.nan}}, "'teacher' must be a number"),
        ({"color": "head", "colors": {"full": "bleu"}}, "Did you mean 'blue'"),
        ({"height": "tall"}, "height takes"),
        ({"data": Figure({"data": []})}, "takes only"),
        ({"data": [{"width": 1, "ap": None}]}, "nothing to draw"),
        ({"data": [{"width": n, "ap": 1} for n in range(101)], "color": "width"}, "limit of 100"),
    ],
)
def test_bad_input_is_named(page, sweep, options, message):
    with pytest.raises(LabError, match=re.escape(message)):
        figure(page, **{"data": sweep, "x": "width", "y": "ap"} | options)
