import csv
import io
import math
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from site_builder.errors import LabError
from site_builder.renderers.html.dispatch import to_html
from site_builder.templating.functions.table import table


@pytest.fixture
def soup(page):
    return lambda *args, **options: BeautifulSoup(
        to_html(table(page, *args, **options), page.output), "html.parser"
    )


def cells(soup):
    return [[cell.get_text() for cell in row.select("th, td")] for row in soup.select("tr:not(.ll-spans)")]


def downloaded(soup):
    text = unquote(soup.a["href"].partition(",")[2], "utf-8-sig")
    return list(csv.reader(io.StringIO(text)))


def test_a_pivot_shows_the_mean_and_spread_over_what_is_left_out(soup, sweep):
    html = soup(sweep, rows="width", columns="head", value="ap", labels={"ap": "AP", "full": "20-way"})
    assert cells(html) == [
        ["width", "binary", "20-way"],
        ["2", "0.610 ± 0.010", "0.485 ± 0.010"],
        ["8", "0.910 ± 0.010", "0.785 ± 0.010"],
    ]
    assert html.select_one(".ll-spans th").get_text() == "AP by head"


def test_several_keys_and_values_and_no_spread_for_what_never_varies(soup, sweep):
    html = soup(sweep, rows=["head", "width"], value=["params", "ap"], formats={"ap": ".1%"})
    assert cells(html)[-1] == ["full", "8", "4,000", "78.5% ± 1.0%"]


def test_the_spread_can_be_left_out(soup, sweep):
    assert cells(soup(sweep, rows="width", value="seconds", spread=False))[1] == ["2", "2.25"]


def test_a_spread_that_shared_decimals_would_hide_gets_its_digits(soup):
    rows = [{"k": 1, "v": 0.9}, {"k": 1, "v": 1.1}]
    assert cells(soup(rows, rows="k"))[1] == ["1", "1.0 ± 0.1"]


@pytest.mark.parametrize(
    ("options", "marked"),
    [
        ({"columns": "head", "value": "ap", "best": True}, ["0.610", "0.910"]),
        ({"columns": "head", "value": "ap", "best": "low"}, ["0.485", "0.785"]),
        ({"value": ["ap", "params"], "best": {"params": "low"}}, ["600"]),
    ],
)
def test_the_best_is_marked(soup, sweep, options, marked):
    assert [best.get_text() for best in soup(sweep, rows="width", **options).select(".ll-best")] == marked


def test_the_full_table_has_every_trial_and_can_be_folded(soup, sweep):
    html = soup(sweep, folded=True)
    assert cells(html)[0] == ["width", "head", "seed", "ap", "params", "seconds"]
    assert len(html.select("details:not([open]) tbody tr")) == 8
    assert html.summary.get_text() == "Full table (8 rows)"


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.93456, 0.5, 0.05], ["0.9346", "0.5000", "0.0500"]),
        ([0.5, 0.25], ["0.50", "0.25"]),
        ([1538.27, 12.2], ["1,538", "12"]),
        ([2e-9, 0.5], ["2e-09", "0.5"]),
        ([10**20 + 1, 3], ["100,000,000,000,000,000,001", "3"]),
        ([1.5, None, math.nan, math.inf], ["1.5", "—", "—", "∞"]),
        (["3.10", "007", True, [1, 2]], ["3.10", "007", "True", "[1, 2]"]),
    ],
)
def test_a_column_shares_its_decimals_and_strings_stay_strings(soup, values, shown):
    assert [row[1] for row in cells(soup([{"n": 0, "v": value} for value in values]))[1:]] == shown


def test_a_mean_over_a_nan_and_a_point_off_the_grid_are_dashes(soup):
    rows = [{"a": 1, "b": "x", "v": 1.0}, {"a": 1, "b": "x", "v": math.nan}, {"a": 2, "b": "y", "v": 2.0}]
    assert cells(soup(rows, rows="a", columns="b", value="v"))[1:] == [["1", "—", "—"], ["2", "—", "2"]]


@pytest.mark.parametrize(("sort", "order"), [("v", "bdac"), ("-v", "adbc"), (["g", "-v"], "dbac")])
def test_sorting_puts_missing_values_last(soup, sort, order):
    columns = {"name": list("abcd"), "v": [10, 2, None, 9], "g": [1, 0, 1, 0]}
    assert "".join(row[0] for row in cells(soup(columns, sort=sort))[1:]) == order


def test_text_stays_text_in_the_page_and_in_the_download(soup):
    text = '<b>"a"</b>, | é\n#%20'
    html = soup([{text: text, "f": "=1+1", "n": -0.123456789}], caption=text, folded=text)
    assert html.b is None
    assert cells(html)[1][0] == html.summary.get_text() == text
    assert downloaded(html) == [[text, "f", "n"], [text, "'=1+1", "-0.123456789"]]


def test_a_pivot_downloads_means_and_spreads(soup, sweep):
    names, first, _ = downloaded(soup(sweep.where(head="full"), "width", "head", "seconds"))
    assert names == ["width", "seconds [head=full]", "seconds [head=full] std"]
    assert list(map(float, first)) == pytest.approx([2, 2.25, 0.25])


def test_numbers_are_recorded_under_labels_that_outlast_sorting_and_wording(page, sweep):
    table(page, sweep, "width", "head", "ap")
    before = dict(page.numbers)
    page.numbers.clear()
    table(page, sweep, "width", "head", "ap", sort="-width", caption="New", labels={"ap": "AP"})
    assert page.numbers == before
    assert before["sweep table: ap [head=full] at width=8"] == "0.785 ± 0.010"


def test_no_recorded_number_hides_another(page):
    for _ in range(2):
        table(page, [{"name": "a", "v": 1}, {"name": "a", "v": 2}])
    assert sorted(page.numbers.values()) == ["1", "1", "2", "2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": "widht"}, "Did you mean 'width'"),
        ({"rows": "width", "value": "head"}, "'head' is not a number"),
        ({"rows": "seed", "columns": ["width", "head"]}, "columns takes one name"),
        ({"best": "largest"}, '"high" or "low"'),
        ({"sort": "-pa"}, "no column 'pa'"),
        ({"formats": {"ap": "%.2f"}}, "not a Python format"),
        ({"labels": ["AP"]}, "labels takes a dict"),
        ({"data": 3}, "a list of rows"),
        ({"data": [[1, 2]]}, "must be a dict"),
        ({"data": []}, "no rows"),
        ({"data": [{"n": 1}] * 50_001}, "limit of 50,000"),
        (
            {"data": [{"a": n, "b": n} for n in range(1000)], "rows": "a", "columns": "b", "value": "a"},
            "cells",
        ),
    ],
)
def test_bad_input_is_named(page, sweep, options, message):
    with pytest.raises(LabError, match=re.escape(message)):
        table(page, **{"data": sweep} | options)
