import csv
import datetime
import io
import math
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from site_builder.data.kinds import Category, Exact, Failure, Interval
from site_builder.data.results import Results
from site_builder.data.rows import FAILED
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
        (["<svg onload=f()>", "<svg><b></svg>"], ["<svg onload=f()>", "<svg><b></svg>"]),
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
        ({"error": "std"}, '"sd", "sem" or "ci"'),
        ({"formats": {"ap": 2}}, "format of 'ap'"),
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


def caption(soup):
    return " ".join(soup.figcaption.get_text().split()).removesuffix("Download CSV").strip()


def trials(*scores):
    """An arm for each list of scores, in which a dict is a trial's whole outcome."""
    rows = [
        {"arm": arm, "seed": seed} | (score if isinstance(score, dict) else {"ap": score})
        for arm, own in zip("abc", scores, strict=False)
        for seed, score in enumerate(own)
    ]
    return Results("arms", "", ("arm", "seed"), rows)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"rows": ["width", "head"]}, "Mean ± standard deviation over 2 seeds."),
        ({"rows": "width", "columns": "seed", "spread": False}, "Mean over 2 values of head."),
        (
            {"rows": "width", "error": "sem"},
            "Mean ± standard error of 4 values, over 2 values of head and 2 seeds.",
        ),
        ({"rows": ["width", "head", "seed"]}, ""),
    ],
)
def test_a_table_says_what_it_averaged_whatever_its_caption(soup, sweep, options, note):
    assert caption(soup(sweep, value="ap", caption="Scores.", **options)) == f"Scores. {note}".strip()


def test_the_epochs_of_a_curve_and_the_columns_of_plain_rows_are_named_too(soup):
    rows = [
        {"seed": s, "noise": 1 / (7 + s + e), "epoch": e, "loss": e} for s in (0, 1) for e in range(3 + s)
    ]
    for data in (rows, Results("fit", "", ("seed",), rows)):
        assert caption(soup(data, value="loss")).endswith("of 7 values, over 2 seeds and 4 epochs.")
        assert caption(soup(data, rows="seed", value="loss")).endswith("over 3 to 4 epochs.")


@pytest.mark.parametrize(
    ("error", "shown", "name"), [("sd", "0.82", "std"), ("sem", "0.58", "sem"), ("ci", "2.48", "ci95")]
)
def test_error_chooses_what_the_spread_is(soup, error, shown, name):
    html = soup(trials([1, 2, 3]), rows="arm", error=error)
    assert (cells(html)[1][1], downloaded(html)[0][2]) == (f"2.00 ± {shown}", f"ap {name}")


def test_an_experiment_that_only_adds_seeds_is_not_named(soup):
    later = Results("later", "", ("arm", "seed"), [{"arm": "a", "seed": 2, "ap": 3}])
    assert caption(soup(trials([1, 2]) + later, rows="arm")).endswith("deviation over 3 seeds.")
    assert "2 values of experiment and 3 seeds" in caption(soup(trials([1, 2, 3]) + later, rows="arm"))


def test_one_trial_has_no_interval(page):
    with pytest.raises(LabError, match="at least 2 values of 'ap', and arm='b', seed=0 has 1"):
        table(page, trials([1, 2], [3]), rows="arm", error="ci")


def test_a_mean_that_lacks_trials_says_so_and_is_never_best(soup):
    html = soup(trials([1, 2, 3], [9, {}, {}]), rows="arm", best="high")
    assert cells(html)[2] == ["b", "9.00 (1 of 3)"]
    assert [best.get_text() for best in html.select(".ll-best")] == ["2.00"]
    assert downloaded(html)[2] == ["b", "9", "", "1"]


def test_a_tolerated_failure_is_named_in_its_cell(soup):
    failed = {FAILED: Failure("MemoryError", "<4 GB>")}
    results = trials([failed, failed], [1, failed], [1, 3])
    html = soup(results, rows="arm", error="sem", sort="ap")
    assert cells(html)[1:] == [["b", "1 (1 of 2, MemoryError)"], ["c", "2 ± 1"], ["a", "MemoryError"]]
    assert "3 trials failed with MemoryError and are left out." in caption(html)
    assert html.select("td")[-1]["title"] == "MemoryError: <4 GB>"
    assert cells(soup(results))[:2] == [["arm", "seed", "ap"], ["a", "0", "MemoryError"]]
    assert downloaded(html)[-1][:2] == downloaded(soup(results))[1][::2] == ["a", "MemoryError"]


def test_each_kind_of_value_reads_sorts_and_downloads_as_itself(soup):
    columns = {
        "year": [2024, 2023],
        "at": [datetime.datetime(2024, 10, 1, 9, 30), datetime.datetime(2024, 3, 2)],
        "took": [datetime.timedelta(minutes=10), datetime.timedelta(seconds=-9)],
        "price": [Exact("250000"), Exact("19.90")],
        "level": [Category("high", 1), Category("low", 0)],
        "bin": [Interval(10, 20), Interval(4, 10)],
    }
    for name in columns:
        html = soup(columns, sort=name)
        assert cells(html)[1] == ["2023", "2024-03-02 00:00", "-9 s", "19.90", "low", "(4, 10]"]
    assert downloaded(html)[0][2] == "took (s)"
    assert downloaded(html)[1] == ["2023", "2024-03-02", "-9.0", "19.90", "low", "(4, 10]"]


def test_means_of_prices_keep_their_cents_and_durations_have_a_spread(soup):
    prices = {"a": ["250000", "250000"], "b": ["19.90", "19.90"]}
    rows = [
        {"k": k, "price": Exact(price), "took": datetime.timedelta(seconds=2 + 2 * n)}
        for k, own in prices.items()
        for n, price in enumerate(own)
    ]
    assert cells(soup(rows, rows="k"))[2] == ["b", "19.90", "3 s ± 1 s"]


def test_a_cell_shows_a_picture_from_a_file_of_the_site(soup, page):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="480" height="240"><title>A dot</title></svg>'
    image = soup([{"n": 1, "sample": drawing}]).td.find_next("img")
    assert (image["alt"], image["width"], image["height"]) == ("A dot", "240", "120")
    assert page.files[image["src"]].startswith(b"<svg")


def test_each_download_has_a_name_of_its_own(soup, sweep):
    tables = [soup(sweep), soup(sweep, "width", value="ap"), soup(sweep.where(seed=0)), soup(sweep, id="all")]
    names = ["sweep.csv", "sweep-ap-by-width.csv", "sweep-2.csv", "all.csv"]
    assert [html.a["download"] for html in tables] == names


def test_a_formula_is_set_in_the_author_s_words_and_stays_text_in_results(soup):
    rows = [{"k": k, "n": 1, "v": 2} for k in ("var", "$a^b$")]
    labels = {"k": r"$\kappa$", "v": r"Spread $\sigma$", "var": "$x$"}
    html = soup(rows, "k", "n", "v", labels=labels, caption=r"For $\mu$, at $5 or $10.")
    assert [formula.text for formula in html("math")] == ["σ", "κ", "x", "μ"]
    assert cells(html)[2][0] == "$a^b$" and "at $5 or $10." in html.figcaption.text
