"""Holds the lab to the figures of the pigeon lab.

The results come from a copy of the site's store, so the suite trains only what a build has not.
"""

import pytest

from lab.model import MLP
from lab.teacher import TEACHER_HIDDEN
from tests.project import REPOSITORY


@pytest.fixture(scope="module")
def results(open_lab):
    with open_lab(REPOSITORY) as session:
        yield lambda name: session.finish(lambda: session.results(name))


@pytest.fixture(scope="module")
def sweep(results):
    return results("specialist_size")


def test_the_teacher(results):
    r = results("baselines")
    assert MLP([12, *TEACHER_HIDDEN, 20]).params.size == 140_052
    assert r.value("target_ap", model="teacher") == pytest.approx(0.9885, abs=0.005)
    assert r.value("accuracy", model="teacher") == pytest.approx(0.915, abs=0.01)


def test_the_sweep_has_a_trial_for_each_width_head_and_seed(sweep):
    assert len({(row["width"], row["head"], row["seed"]) for row in sweep.rows}) == len(sweep.rows) == 75
    assert sweep.value("params", width=8, head="binary") == 194
    assert sweep.value("params", width=16, head="generalist") == 820


@pytest.mark.parametrize(
    ("width", "head", "expected", "tolerance"),
    [
        (8, "binary", 0.9346, 0.01),
        (8, "binary labels", 0.9243, 0.003),
        (16, "binary", 0.9689, 0.01),
        (16, "binary labels", 0.9530, 0.003),
        (16, "generalist", 0.8619, 0.01),
        (4, "supers", 0.5998, 0.03),
    ],
)
def test_an_arm_of_the_sweep(sweep, width, head, expected, tolerance):
    assert sweep.mean("target_ap", width=width, head=head) == pytest.approx(expected, abs=tolerance)


def test_the_gap_between_heads_closes_at_width_32(sweep):
    binary, siblings = (sweep.mean("target_ap", width=32, head=head) for head in ("binary", "siblings"))
    assert binary - siblings == pytest.approx(0.005, abs=0.005)


@pytest.mark.parametrize("head", ["binary", "binary labels"])
def test_width_2_is_unstable(sweep, head):
    assert sweep.std("target_ap", width=2, head=head) == pytest.approx(0.33, abs=0.03)


def test_the_quick_runs_at_width_4(results):
    rows = results("run_specialist_head").where(width=4).rows
    assert {row["head"]: row["target_ap"] for row in rows} == pytest.approx(
        {
            "generalist": 0.6132,
            "binary labels": 0.8073,
            "binary": 0.8118,
            "siblings": 0.6425,
            "supers": 0.2974,
        },
        abs=0.03,
    )
