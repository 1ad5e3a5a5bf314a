"""What everyday edits to this site's own lab would run again."""

import re
from contextlib import suppress

import pytest

from site_builder.data.progress import Pending

SPECIALIST = "lab/experiments/specialist.py"
ESTIMATE = re.compile(r" \(about .*\)$")


def requests(session):
    """The sweep, and the teacher's size, which takes no run as long as the teacher holds."""
    return [lambda: session.results("specialist_size"), lambda: session.call("lab.teacher.teacher_size")]


@pytest.fixture
def would_run(lab_copy, open_lab):
    """`would_run(path, old, new)` edits a lab whose results are stored, and gives the lines of its status."""
    with open_lab(lab_copy.root) as session:
        for request in requests(session):
            session.finish(request)

    def after_edit(path, old, new):
        lab_copy.replace(path, old, new)
        said = []
        with open_lab(lab_copy.root, dry=True, report=said.append) as session:
            for request in requests(session):
                with suppress(Pending):
                    session.finish(request)
        return [ESTIMATE.sub("", line) for line in said]

    return after_edit


@pytest.mark.parametrize(
    ("path", "old", "new", "said"),
    [
        ("lab/train.py", "BATCH = 128", "BATCH = 128  # a comment", []),
        (
            SPECIALIST,
            "WIDTHS = [2, ",
            "WIDTHS = [2, 3, ",
            ["15 trials of specialist_size would run for the first time"],
        ),
        (
            SPECIALIST,
            "T=1, group",
            "T=1.25, group",
            ["45 trials of specialist_size would run again: {}.spec_distill changed"],
        ),
        (
            SPECIALIST,
            "[0] * N_CLASSES",
            "[1] * N_CLASSES",
            ["45 trials of specialist_size would run again: {}.groups changed"],
        ),
    ],
)
def test_an_edit_runs_only_the_students_that_it_touches_and_not_the_teacher(would_run, path, old, new, said):
    assert would_run(path, old, new) == [line.format("lab.experiments.specialist") for line in said]


def test_an_edit_to_the_teacher_runs_all_who_learn_from_it(would_run):
    assert would_run("lab/teacher.py", "TEACHER_EPOCHS = 60", "TEACHER_EPOCHS = 61") == [
        "60 trials of specialist_size would run again: lab.teacher.TEACHER_EPOCHS changed",
        "lab.teacher.teacher_size() would run again: lab.teacher.TEACHER_EPOCHS changed",
    ]
