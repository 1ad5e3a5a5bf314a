"""Statistics agree with SciPy's on seeded random results, and refuse what they cannot know."""

import datetime
import math
import random

import numpy as np
import pytest
from scipy import stats

from site_builder.data.kinds import Failure
from site_builder.data.results import Results
from site_builder.data.rows import FAILED
from site_builder.errors import LabError

A, B = {"arm": "a"}, {"arm": "b"}


def sweep(rows, parameters=("arm", "seed"), name="sweep"):
    return Results(name, "", parameters, rows)


def arm(name, scores, **others):
    return [{"arm": name, "seed": seed, "score": score, **others} for seed, score in enumerate(scores)]


def sample(rng, size):
    centre, width = rng.uniform(-5, 5), 10 ** rng.uniform(-3, 2)
    return [rng.gauss(centre, width) for _ in range(size)]


def assert_agrees(found, test):
    assert (found.low, found.high, found.p) == pytest.approx((*test.confidence_interval(), test.pvalue))


@pytest.mark.parametrize("seed", range(10))
def test_the_statistics_of_one_group(seed):
    rng = random.Random(seed)
    scores = sample(rng, rng.randint(2, 12))
    r = sweep([*arm("a", scores), {"arm": "a", "seed": 99}, *arm("b", [1, 2])])
    expected = [np.median(scores), np.std(scores), stats.sem(scores), len(scores)]
    assert [f("score", arm="a") for f in (r.median, r.std, r.sem, r.count)] == pytest.approx(expected)
    interval = r.ci("score", arm="a")
    assert (interval.low, interval.high) == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())


@pytest.mark.parametrize("seed", range(10))
def test_trials_are_paired_by_their_parameters_in_any_order(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 9)
    first, second = sample(rng, size), sample(rng, size)
    rows = arm("a", first) + arm("b", second)
    rng.shuffle(rows)
    found = sweep(rows).compare("score", A, B)
    assert (found.paired, found.n) == (True, size)
    assert_agrees(found, stats.ttest_rel(first, second))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("last", [[], [{}], [{FAILED: Failure("MemoryError")}]])
def test_groups_that_do_not_match_get_welch_s_test(seed, last):
    rng = random.Random(seed)
    size = rng.randint(2, 9)
    first, second = sample(rng, size), sample(rng, size + 1)
    lacking = [{"arm": "a", "seed": size, **row} for row in last]
    found = sweep(arm("a", first) + lacking + arm("b", second)).compare("score", A, B)
    assert (found.paired, found.n) == (False, 2 * size + 1)
    assert_agrees(found, stats.ttest_ind(first, second, equal_var=False))


def test_the_arms_of_two_experiments_are_paired_by_seed():
    new, old = sweep(arm("a", [1, 2, 4]), name="new"), sweep(arm("b", [0, 0.5, 3]), name="old")
    both = new + old
    assert both.column("experiment") == ["new"] * 3 + ["old"] * 3
    assert_agrees(both.compare("score", A, B), stats.ttest_rel([1, 2, 4], [0, 0.5, 3]))
    assert both.compare("score", {"experiment": "new"}, {"experiment": "old"}).paired


def test_a_difference_that_never_varies_is_certain_and_a_nan_spreads():
    found = sweep(arm("a", [2, 3]) + arm("b", [1, 2])).compare("score", A, B)
    assert (found.low, found.high, found.p) == (1, 1, 0)
    r = sweep(arm("a", [2, None, 1]) + arm("b", [1, 2]))
    numbers = [r.median("score"), r.sem("score"), r.ci("score").low, r.compare("score", A, B).p]
    assert all(map(math.isnan, numbers))
    assert (r.count("score"), r.count()) == (4, 5)


@pytest.mark.parametrize(
    ("ask", "says"),
    [
        (lambda r: r.sem("score", arm="b"), "at least 2 values of 'score', and sweep \\(arm='b'\\) has 1"),
        (lambda r: r.ci("score", arm="b"), "at least 2"),
        (lambda r: r.compare("score", A, B), "at least 2"),
        (lambda r: r.compare("score", A, {}), "share trials"),
        (lambda r: r.compare("score", "a", "b"), "two dicts"),
        (lambda r: (r + r.where(arm="a")).compare("score", A, B), "several values"),
        (lambda r: r.count("scroe"), "Did you mean 'score'"),
        (lambda r: r + 1, "Only results"),
        (lambda r: r.curve("score"), "not a curve"),
    ],
)
def test_what_cannot_be_known_is_an_error(ask, says):
    with pytest.raises(LabError, match=says):
        ask(sweep(arm("a", [1, 2]) + arm("b", [1])))


@pytest.mark.parametrize(
    ("history", "column"),
    [
        ([{"epoch": 2, "loss": 1}, {"epoch": 1, "loss": 5}], "epoch"),
        ({"loss": [5, 1]}, "step"),
        ([5, 1], "step"),
    ],
)
def test_a_curve_beside_final_metrics_gives_rows_and_each_trial_a_last_one(history, column):
    curve = sweep(arm("a", [1, 2], loss=history)).curve("loss")
    assert (curve.mean("loss"), curve.column("seed")) == (3, [0, 0, 1, 1])
    assert curve.last(column).column("loss") == [1, 1]


def test_trials_that_stop_early_each_have_their_own_last_row():
    rows = [{"seed": seed, "epoch": epoch} for seed, end in enumerate([3, 11]) for epoch in range(end)]
    assert sweep(rows, ("seed",)).last("epoch").column("epoch") == [2, 10]


def test_durations_have_statistics_and_dates_are_selected_by_their_text():
    days = [datetime.datetime(2024, 3, day) for day in (9, 10)]
    r = sweep([{"day": day, "took": datetime.timedelta(seconds=day.day)} for day in days], ())
    assert (r.mean("took"), r.max("day")) == (datetime.timedelta(seconds=9.5), days[1])
    assert r.value("took", day="2024-03-09").seconds == 9


def test_a_failed_trial_follows_a_selection_and_is_in_no_row():
    failed = {"arm": "b", "seed": 0, FAILED: Failure("MemoryError", "4 GB")}
    r = sweep([*arm("a", [1, 3], epoch=1), failed])
    assert (len(r), r.metrics, r.mean("score")) == (2, ("score", "epoch"), 2)
    assert (r.where(epoch=1).failed, r.where(arm="a").failed) == ([failed], [])
    with pytest.raises(LabError, match=r"Every trial of sweep \(arm='b'\) failed \(MemoryError: 4 GB\)"):
        r.mean("score", arm="b")
