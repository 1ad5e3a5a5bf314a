"""Edits that cannot change a result run nothing, and the rest run only what they touch."""

import os
import shutil

import pytest

from site_builder.data.progress import Pending
from site_builder.errors import LabError
from tests.engine.bench import EXP, HELPER

CODE = '''\
"""Helpers."""
import math
from dataclasses import dataclass
from pathlib import Path

K = 10
SPARE = [n * 77 for n in range(3)]
DATA = Path(__file__).resolve().parent / "k.txt"


@dataclass
class Model:
    k: int = K

    def used(self):
        spare = int(DATA.read_text())
        return self.k + spare

    def unused(self):
        return 55


def spare():
    return 66


if __name__ == "__main__":
    print(88)
'''

HARMLESS = {
    "comment": (HELPER, "K = 10", "# why\n\nK = (10)  # this"),
    "docstring": (HELPER, "Helpers.", "Other words."),
    "docstring added": (HELPER, "used(self):\n", 'used(self):\n        """Words."""\n'),
    "line ends": (HELPER, "\n", "\r\n"),
    "byte order mark": (HELPER, '"""Helpers', '\ufeff"""Helpers'),
    "unused constant": (HELPER, "77", "78"),
    "unused call of a dict's item": (HELPER, "K = 10", "T = {'a': lambda k: k + 1}\nX = T['a'](1)\nK = 10"),
    "unused text of a file": (HELPER, "K = 10", "K = 10\nX = open('lab/k.txt').read()"),
    "unused method": (HELPER, "55", "56"),
    "function with a local's name": (HELPER, "def spare():", "def spare(x=1):"),
    "script block": (HELPER, "88", "89"),
    "standard import added": (HELPER, "import math", "import json, math"),
    "class added": (HELPER, "def spare", "@dataclass\nclass New:\n    x: int = 1\ndef spare"),
    "project import added": (EXP, "import ran", "import ran\nimport lab.plain"),
    "imports for a type checker": (
        HELPER,
        "K = 10",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import numpy\nK = 10",
    ),
    "title": (EXP, '"Demo"', '"Other"'),
    "time limit": (EXP, 'title="Demo"', "timeout=50"),
    "grid reordered": (EXP, "[1, 2]", "list(range(2, 0, -1))"),
    "default spelt out in the grid": (EXP, "WIDTHS}", 'WIDTHS, "seed": [0]}'),
    "experiment added": (EXP, "WIDTHS =", '@experiment(grid={"n": range(3)})\ndef new(n): ...\nWIDTHS ='),
    "annotation added": (HELPER, "def used(self):", "def used(self) -> int:"),
    "variable annotated": (HELPER, "K = 10", "K: int = 10"),
    "local renamed": (HELPER, "spare = int(DATA.read_text())\n        return self.k + spare",
                      "extra = int(DATA.read_text())\n        return self.k + extra"),
    "value computed for others": (HELPER, "if __name__", "LATER = spare() + Model().unused()\nif __name__"),
    "table filled in for others": (HELPER, "def spare", "TABLE = {}\nTABLE['a'] = 1\ndef spare"),
    "a local's name used elsewhere": (HELPER, "return 66", "return {'spare': 66}"),
    "method added": (HELPER, "    def unused", "    def save(self, path):\n        pass\n\n    def unused"),
    "subclass added": (HELPER, "def spare", "class Wide(Model):\n    k = 99\ndef spare"),
    "library imported for another experiment": (
        EXP, "WIDTHS =", "from sklearn.svm import SVC\nM = SVC(C=2)\n"
        "@experiment\ndef new():\n    return {'a': M.C}\nWIDTHS ="),
    "object made for another experiment": (
        EXP, "WIDTHS =", "from fractions import Fraction\nfrom argparse import Namespace\n"
        "OPTIONS = Namespace(rate=1)\nMODEL = helper.Model(3)\n"
        "@experiment\ndef new():\n    return {'a': OPTIONS.rate + MODEL.k + Fraction(1)}\nWIDTHS ="),
    "unread data": ("lab/other.txt", "1", "2"),
}  # fmt: skip


@pytest.fixture
def built(bench):
    files = {HELPER: CODE, "lab/k.txt": "1", "lab/other.txt": "1", "lab/plain.py": "X = 1"}
    assert bench.demo("helper.Model().used()", "from lab import helper", files=files).run().trials == 2
    return bench


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_runs_nothing(built, name):
    built.replace(*HARMLESS[name])
    run = built.run()
    assert (sorted(run.scores), run.trials, run.said) == ([12, 13], 0, "")


def test_no_worker_starts_when_nothing_has_changed(built, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    monkeypatch.setenv("BUILD_NUMBER", "2")
    os.utime(built.root / "lab/k.txt")
    with built.lab() as lab:
        assert len(lab.results("demo").rows) == 2


def test_a_copy_of_the_project_runs_nothing(built):
    built.project.root = shutil.copytree(
        built.root, built.root.parent / "far" / "away", copy_function=shutil.copy
    )
    assert built.run().trials == 0


def test_undoing_an_edit_runs_nothing(built):
    built.replace(HELPER, "K = 10", "K = 20")
    assert built.run().said == "2 trials of demo run again: lab.helper.K changed"
    built.replace(HELPER, "K = 20", "K = 10")
    assert built.run().trials == 0


def test_a_grid_made_by_a_function_runs_only_its_new_points(bench):
    bench.demo(top="def widths():\n    return [3, 4]").replace(EXP, ": WIDTHS", ": widths()")
    bench.run()
    bench.replace(EXP, "[3, 4]", "[3, 4, 5]")
    run = bench.run()
    assert (run.scores, run.trials, run.said) == ([3, 4, 5], 1, "1 trial of demo runs for the first time")


def test_only_the_trials_that_took_a_branch_run_again(bench):
    bench.demo("f() if width == 2 else 0", "def f():\n    return 10").run()
    bench.replace(EXP, "10", "20")
    run = bench.run()
    assert (run.scores, run.trials) == ([1, 22], 1)


STEP = """
    def k():
        return 10
    @step
    def teacher(seed=0):
        ran("step")
        return k()
    """


def test_a_step_runs_once_however_it_is_called_and_outlasts_edits_to_its_callers(bench):
    assert bench.demo("teacher() + teacher(0) + teacher(seed=0)", STEP).run(workers=2).steps == 1
    bench.replace(EXP, "width + ", "width * ")
    run = bench.run()
    assert (run.scores, run.trials, run.steps) == ([30, 60], 2, 0)


def test_a_lambda_that_is_only_stored_is_no_effect_whatever_it_mentions(bench):
    bench.demo(top="import random\nK = random.random()\nspare = lambda: K + 10").run()
    bench.replace(EXP, "10", "20")
    assert bench.run().trials == 0


def test_a_steps_time_limit_is_no_part_of_its_value(bench):
    bench.demo("teacher()", STEP).run()
    bench.replace(EXP, "@step", "@step(timeout=99)")
    assert bench.run().ran == []


def test_a_step_that_gives_the_same_value_again_leaves_its_users_alone(bench):
    bench.demo("teacher(width) + teacher(teacher())", STEP).run()
    bench.replace(EXP, "return 10", "return 5 + 5")
    run = bench.run()
    assert (run.scores, run.trials, run.steps) == ([21, 22], 0, 4)
    assert bench.run().ran == []


def test_a_reexported_decorator_is_the_same_decorator(bench):
    bench.demo(files={"lab/tools.py": "from site_builder import *"})
    bench.replace(EXP, "from site_builder import", "from lab.tools import")
    bench.run()
    bench.replace(EXP, "[1, 2]", "[1, 2, 3]")
    assert bench.run().trials == 1


def test_a_frozen_site_imports_nothing(built):
    built.replace(EXP, "WIDTHS =", "ran('import')\nWIDTHS =")
    built.run()
    built.replace(*HARMLESS["unused method"])
    built.replace(*HARMLESS["title"])
    assert built.run(frozen=True).ran == []


def test_the_reason_names_what_changed_behind_a_step(bench):
    bench.demo("teacher()", STEP).run()
    bench.replace(EXP, "10", "20")
    assert bench.run().said.splitlines() == [
        "The step teacher() runs again: lab.exp.k changed",
        "2 trials of demo run again: lab.exp.k changed",
    ]


def test_what_a_trial_writes_for_itself_is_no_input(bench):
    top = """
        import pathlib, tempfile
        def f():
            with tempfile.TemporaryDirectory() as folder:
                pathlib.Path(folder, "x").write_text("1")
                pathlib.Path("out.txt").write_text("2")
                return int(pathlib.Path(folder, "x").read_text()) + int(open("out.txt").read())
        """
    bench.demo("f()", top).run()
    assert bench.run().trials == 0


def test_a_file_that_is_only_tested_for_may_change(bench):
    bench.demo("Path('flag').exists()", "from pathlib import Path", files={"flag": "1"}).run()
    bench.write({"flag": "longer"})
    assert bench.run().trials == 0


def test_force_runs_trials_and_their_steps(bench):
    bench.demo("teacher()", STEP).run()
    run = bench.run(force=True)
    assert (run.trials, run.steps) == (2, 1)


def test_a_dry_run_says_why_and_runs_nothing(built):
    built.replace("lab/k.txt", "1", "2")
    said = []
    with built.lab(dry=True, report=said.append) as lab, pytest.raises(Pending):
        lab.finish(lambda: lab.results("demo"))
    assert said == ["2 trials of demo would run again: lab/k.txt changed"]
    assert built.ran() == ["trial"] * 2


def test_a_frozen_site_uses_what_is_stored_and_refuses_the_rest(built):
    built.replace(*HARMLESS["unused method"])
    assert built.run(frozen=True).scores == [12, 13]
    built.replace(HELPER, "K = 10", "K = 20")
    with pytest.raises(LabError, match=r"frozen.*lab\.helper\.K changed"):
        built.run(frozen=True)
    assert built.ran() == []


def test_a_lab_is_outdated_only_by_what_it_looked_at(built):
    for path, outdated in [
        ("lab/other.txt", False),
        ("lab/k.txt", True),
        (HELPER, True),
        ("lab/new.py", True),
    ]:
        with built.lab() as lab:
            lab.finish(lambda lab=lab: lab.results("demo"))
            assert not lab.outdated()
            with (built.root / path).open("a") as file:
                file.write("\n")
            assert lab.outdated() == outdated
