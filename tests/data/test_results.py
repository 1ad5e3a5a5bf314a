import math

import pytest

from site_builder.data.results import Results
from site_builder.errors import LabError


def results(rows, parameters=("width", "seed")):
    return Results("demo", "Demo", parameters, rows)


@pytest.fixture
def r():
    return results(
        [{"width": w, "seed": s, "score": w + s, "size": 10 * w} for w in (1, 2, 4) for s in (0, 1)]
    )


def test_statistics_of_a_selection(r):
    assert [f("score", width=4) for f in (r.mean, r.std, r.min, r.max)] == [4.5, pytest.approx(0.5), 4, 5]
    assert r.value("size", width=2) == 20
    assert r.metrics == ("score", "size")


def test_a_list_selects_any_of_its_values_in_the_rows_order(r):
    assert r.where(width=[4, 1]).where(seed=1).column("score") == [2, 5]


def test_a_value_that_is_a_sequence_selects_itself():
    r = results([{"width": w, "score": sum(w)} for w in [(1, 2), (3, 4), (5,)]], ("width",))
    assert r.value("score", width=[1, 2]) == 3
    assert r.where(width=[(1, 2), (5,)]).column("score") == [3, 5]


def test_a_curve_is_selected_by_its_columns_and_rows_may_lack_a_metric():
    r = results([{"seed": 0, "step": 1, "loss": 4}, {"seed": 0, "step": 2, "loss": 2, "last": 7}], ("seed",))
    assert (r.mean("loss", step=2), r.mean("last")) == (2, 7)


@pytest.mark.parametrize("gap", [math.nan, None])
def test_a_missing_value_is_never_passed_over(gap):
    r = results([{"score": 1.0}, {"score": gap}, {"score": 2.0}], ())
    assert all(math.isnan(f("score")) for f in (r.mean, r.std, r.min, r.max))


def test_equal_values_have_no_spread():
    r = results([{"score": 0.1}] * 3, ())
    assert (r.mean("score"), r.std("score")) == (0.1, 0)


@pytest.mark.parametrize(
    ("ask", "says"),
    [
        (lambda r: r.mean("scroe"), "Did you mean 'score'"),
        (lambda r: r.mean("score", widht=1), "Did you mean 'width'"),
        (lambda r: r.where(width=3), "width=3. It has 1, 2, 4"),
        (lambda r: r.where(width="1"), "width='1'"),
        (lambda r: r.where(width=[1, 3]), "width=3"),
        (lambda r: r.where(width=[]), r"width=\[\]"),
        (lambda r: r.where(width=1).where(width=2), r"No row of demo \(width=1\) has width=2"),
        (lambda r: r.value("score", width=1), "do not agree on 'score': 1, 2"),
        (lambda r: results([{"name": "a"}]).mean("name"), "not a number"),
    ],
)
def test_a_bad_request_says_what_there_is(r, ask, says):
    with pytest.raises(LabError, match=says):
        ask(r)


def test_many_selections_read_each_row_only_a_few_times():
    class Row(dict):
        reads = 0

        def __getitem__(self, name):
            Row.reads += 1
            return super().__getitem__(name)

    r = results([Row(width=w, seed=s, score=w) for w in range(200) for s in range(20)])
    assert [r.mean("score", width=w, seed=[0, 1]) for w in range(200)] == list(range(200))
    assert Row.reads < 10 * len(r)
