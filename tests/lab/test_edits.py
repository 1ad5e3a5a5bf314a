"""What everyday edits to this site's own lab would run again."""

import shutil

import pytest

from site_builder.data.progress import Pending
from site_builder.engine.session import Session
from site_builder.engine.settings import Settings
from tests.project import REPOSITORY

SPECIALIST = "lab/experiments/specialist.py"


def lab_in(root, **options):
    return Session(Settings(root, root / "lab", REPOSITORY / ".cache/live-lab"), **options)


@pytest.fixture
def copy(project):
    with lab_in(REPOSITORY) as lab:
        lab.finish(lambda: lab.results("specialist_size"))
    shutil.copytree(REPOSITORY / "lab", project.root / "lab")
    return project


def would_run(project):
    """With what the teacher's own size would take, which is nothing as long as the teacher holds."""
    said = []
    with lab_in(REPOSITORY) as lab:
        lab.finish(lambda: lab.call("lab.teacher.teacher_size"))
    with lab_in(project.root, dry=True, report=said.append) as lab:
        for request in (lambda: lab.results("specialist_size"), lambda: lab.call("lab.teacher.teacher_size")):
            try:
                lab.finish(request)
            except Pending:
                assert said
    return said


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
def test_an_edit_runs_only_the_students_that_it_touches_and_not_the_teacher(copy, path, old, new, said):
    copy.replace(path, old, new)
    assert would_run(copy) == [line.format("lab.experiments.specialist") for line in said]


def test_an_edit_to_the_teacher_runs_all_who_learn_from_it(copy):
    copy.replace("lab/teacher.py", "TEACHER_EPOCHS = 60", "TEACHER_EPOCHS = 61")
    assert would_run(copy) == [
        "60 trials of specialist_size would run again: lab.teacher.TEACHER_EPOCHS changed",
        "lab.teacher.teacher_size() would run again: lab.teacher.TEACHER_EPOCHS changed",
    ]
