"""Measurements become records that need neither their file nor the code that was measured."""

import shutil
import subprocess
import sys

import pytest

from tests.benchmarks import recording
from tests.benchmarks.alternatives import COMMIT, row
from tests.benchmarks.measuring import CommandFailed, Cost, run
from tests.project import REPOSITORY

PAGE = '{% set r = results("benchmark_site") %}{{ r.value("seconds") }} s at {{ r.value("commit") }}.'


@pytest.fixture
def measured(project):
    project.write({"docs/index.md": PAGE, "lab/__init__.py": ""})
    shutil.copy(REPOSITORY / "lab/benchmarks.py", project.root / "lab")
    return project


def test_a_page_shows_the_latest_measurement_with_no_cache_and_no_file(measured):
    recording.record(measured.root, "site", [{"seconds": 1.5, "commit": "old"}])
    recording.record(measured.root, "site", [{"seconds": 2.5, "commit": "new"}])
    shutil.rmtree(measured.root / ".cache")
    (measured.root / ".benchmarks").rmdir()
    measured.build("--strict")
    assert [number.find(string=True) for number in measured.page().select(".ll-number")] == ["2.5"]
    assert "s at new." in measured.page().article.get_text()


def test_a_build_without_a_record_measures_nothing_and_names_the_command(measured):
    assert "python -m tests.benchmarks site" in measured.failure()


def test_the_commit_is_marked_if_measured_code_is_edited_but_not_for_a_new_record(measured):
    for command in [("git", "init"), ("git", "add", "."), COMMIT]:
        run(measured, *command)
    head = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=measured.root, text=True)
    measured.write({"lab/results/benchmark_site.record": ""})
    assert recording.circumstances(measured.root)["commit"] == head.strip()
    measured.write({"lab/__init__.py": "SPEED = 2"})
    assert recording.circumstances(measured.root)["commit"] == f"{head.strip()} with edits"


def test_memory_includes_child_processes(project):
    child = "import time; held = b'x' * 200_000_000; time.sleep(1.5)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert 200 < run(project, sys.executable, "-c", parent).megabytes < 300


def test_a_command_that_fails_gives_no_time(project):
    with pytest.raises(CommandFailed, match="ZeroDivisionError"):
        run(project, sys.executable, "-c", "1 / 0")


def test_one_wrong_number_among_the_rounds_makes_a_tool_stale():
    assert row([(Cost(1), 0.9), (Cost(1), 0.9)], right=0.9)["outcome"] == "right"
    assert row([(Cost(1), 0.9), (Cost(1), 0.8)], right=0.9)["outcome"] == "stale"
