"""Results are carried over an edit that does not matter, and over no other."""

import re

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP, HELPER

REASON = ("--reason", "logging only")


@pytest.fixture(params=["stored", "recorded"])
def done(request, site):
    site.command("record" if request.param == "recorded" else "run", "demo")
    return site


def test_a_refactor_is_kept_after_one_trial_and_all_that_it_can_reach_still_counts(done):
    done.replace(
        HELPER, "return 10", "return rare() if not print('bonus') is None else 10\ndef rare():\n    return 7"
    )
    done.command("keep", "demo", *REASON)
    assert done.bench.ran().count("trial") == 1
    assert done.shown().startswith("112")
    assert "logging only" in str(done.project.page())
    done.replace(HELPER, "7", "8")
    assert "lab.helper.rare changed" in done.command("status", "demo", fails=done.record.exists())


def test_a_real_change_is_refused_and_shown(done):
    done.replace(HELPER, "10", "10.001")
    said = done.command("keep", "demo", *REASON, fails=True)
    assert "Nothing was kept" in said and "score was 11" in said
    assert "bonus changed" in done.command("status", "demo", fails=done.record.exists())
    done.command("keep", "demo", *REASON, "--tolerance", "0.001")
    assert done.shown().startswith("112")


def test_results_follow_a_move_a_new_name_and_a_new_parameter(done):
    done.replace(EXP, "def demo(width, seed=0)", "def study(width=1, seed=0, rate=0.1)")
    done.replace("docs/index.md", "demo", "study")
    (done.bench.root / EXP).rename(done.bench.root / "lab/moved.py")
    done.command("keep", "study", *REASON)
    assert done.bench.ran().count("trial") == 1
    assert done.shown().startswith("112")
    assert not done.record.exists()
    done.write({"data/a.txt": "200"})
    is_recorded = done.record.with_name("study.record").exists()
    assert "data/a.txt changed" in done.command("status", "study", fails=is_recorded)


def test_the_authors_word_needs_no_packages(site):
    site.command("record")
    site.move_to_a_laptop()
    site.replace(HELPER, "return", "print('bonus')\n    return")
    site.command("keep", "demo", *REASON, "--no-check")
    assert site.shown().startswith("112")
    site.write({"data/a.txt": "200"})
    assert "data/a.txt changed" in site.project.failure()


def test_a_recorded_experiment_that_is_renamed_starts_no_run(site):
    site.command("record")
    site.replace(EXP, "def demo", "def study")
    with pytest.raises(LabError, match="seems to have been renamed to study"):
        site.bench.run("study")


def test_each_trial_keeps_its_own_result_when_a_default_changes(site):
    site.replace(EXP, "def demo(width, ", "def demo(width=1, ")
    site.replace(EXP, "[1, 2]", "[0, 1, 2]")
    site.command("record")
    site.replace(EXP, "width=1, ", "width=2, ")
    site.command("keep", "demo", *REASON, "--no-check")
    assert site.bench.run().scores == [111, 112, 113]


def test_an_edit_that_was_undone_is_not_what_is_kept(bench):
    bench.demo("width**2").run()
    bench.replace(EXP, "**2", "**3")
    bench.run()
    bench.replace(EXP, "**3", "**2")
    bench.run()
    bench.replace(EXP, 'ran("trial")', 'ran("again")')
    assert bench.project.live_lab("keep", "demo", *REASON).returncode == 0
    run = bench.run()
    assert (run.scores, run.ran) == ([2, 6], [])


ARMS = "{'a': 1, 'b': 2}['ab'[width - 1]]"
READS = "int(open(f'{}/{{\"ab\"[width - 1]}}.txt').read())"
IMPORTS = "importlib.import_module(f'lab.{}.{{\"ab\"[width - 1]}}').f()"
DATA = {"{}/a.txt": "1", "{}/b.txt": "2"}
MODULES = {"lab/{}/a.py": "def f():\n    return 1", "lab/{}/b.py": "def f():\n    return 2"}
# The code before and after, the files of each trial, and the options of `keep`.
OWN_TO_EACH_TRIAL = {
    "moved data": (READS, READS, DATA, []),
    "moved data, unchecked": (READS, READS, DATA, ["--no-check"]),
    "constants that become data": (None, READS, DATA, []),
    "moved modules, unchecked": (IMPORTS, IMPORTS, MODULES, ["--no-check"]),
    "constants that become modules": (None, IMPORTS, MODULES, []),
}


@pytest.mark.parametrize("name", OWN_TO_EACH_TRIAL)
@pytest.mark.parametrize("command", ["run", "record"])
def test_a_kept_trial_depends_on_its_own_files_and_not_only_on_the_checked_ones(site, name, command):
    before, after, files, options = OWN_TO_EACH_TRIAL[name]
    slowed = "time.sleep(0.1 * (width - 1)) or "
    old, new = ({path.format(place): text for path, text in files.items()} for place in ("old", "new"))
    site.bench.demo(slowed + (before.format("old") if before else ARMS), "import importlib, time", files=old)
    site.command(command, "demo")
    for path in old:
        (site.bench.root / path).unlink()
    site.bench.demo(slowed + after.format("new"), "import importlib, time", files=new)
    site.command("keep", "demo", *REASON, *options)
    assert "Nothing would run" in site.command("status", "demo")
    site.replace(max(new), "2", "20")
    assert re.search(r"new.b\S* changed", site.command("status", "demo", fails=command == "record"))


@pytest.mark.parametrize("command", ["run", "record"])
def test_a_trial_keeps_its_seed_through_a_new_name_and_further_edits(site, command):
    site.bench.demo("random.random()", "import random")
    site.command(command, "demo")
    site.replace(EXP, "def demo(", "def study(")
    site.command("keep", "study", *REASON)
    site.replace(EXP, "return {", "print('done')\n    return {")
    assert "Kept 2 trials" in site.command("keep", "study", *REASON)
