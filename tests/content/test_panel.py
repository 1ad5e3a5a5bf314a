"""What `panel` writes, publishes and refuses."""

import json

import pytest

from site_builder.content.digits import Notation
from site_builder.content.panels.readings import Reading, View
from site_builder.data.kinds import Failure
from site_builder.data.rows import FAILED
from site_builder.renderers.html.panel import pyodide
from tests.panel_site import panel_project

PROBE = """\
    from datetime import date, timedelta
    from pathlib import Path
    from typing import Literal

    from site_builder import experiment

    @experiment(grid={"size": [8, 2], "shape": [(1, 2), (3, 4)]})
    def kinds(size, shape, seed=0, rate: float = 1, shift=-2.0, fast=True, mode: Literal["a", "b"] = "a",
              note="fixed", order=sorted):
        return {"name": "text", "score": size}

    @experiment(grid={"n": range(2001)})
    def huge(n):
        raise AssertionError("a refused grid must not run")

    @experiment(grid={"day": [date(2024, 3, 2), date(2023, 12, 24)], "wait": [timedelta(seconds=90)]})
    def dated(day, wait):
        return {"score": day.month}

    @experiment
    def words():
        return {"name": "text"}

    @experiment
    def hidden():
        return {"score": len(Path(".env").read_text())}

    @experiment
    def outside():
        return {"score": len(Path("../beside.txt").read_text())}
    """

FAULTS = {
    'panel("sweep", metric="scor")': "Did you mean 'score'",
    'panel("sweep", best="top")': '"high" or "low"',
    'panel("sweep", show=["param"])': "Did you mean 'params'",
    'panel("harvest", show=["history"])': "'history' holds lists",
    'panel("sweep", x="head")': "no numbers to plot against",
    'panel("sweep", lines=[1])': "`lines` must be a dict",
    'panel("sweep", lines={"top": "high"})': "'top' must be a number",
    'panel("sweep", formats={"score": "zz"})': "not a Python format",
    'panel("sweep", start={"widht": 2})': "Did you mean 'width'",
    'panel("sweep", bounds={"width": [1, 9]})': "need live=true",
    'panel("sweep", live=true, bounds={"width": [9, 1]})': "[lowest, highest]",
    'panel("sweep", live=true, bounds={"head": [1, 9]})': "cannot have bounds",
    'panel("sweep", suggestions={"Go": {"width": 3}})': "'Go': The panel offers no width=3",
    'panel("sweep", live=true, suggestions={"Go": {"width": 33}})': "not a whole number from 1 to 32",
    'panel("sweep", live=true, suggestions={"Go": {"width": range(1, 30), "level": [1, 2]}})': "58 runs",
    'panel("sparse", suggestions={"Go": {"depth": 3, "kind": "flat"}})': "kind=flat is not on the grid",
    'panel("huge")': "at most 2,000",
    'panel("words")': "no metric that is a number",
    'panel("hidden", live=true)': ".env, which is hidden",
    'panel("outside", live=true)': "beside.txt, which lies outside the project",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = panel_project(tmp_path_factory.mktemp("panels") / "project")
    project.write({"lab/probe.py": PROBE, ".env": "KEY=1", "../beside.txt": "1"})
    project.write({"docs/kinds.md": '{{ panel("kinds", live=true, suggestions={"Go": {"shape": [3, 4]}}) }}'})
    labels = r'{"score": "Score $\\sigma^2$", "rich": "$\\rho$"}'
    project.write({"docs/formulas.md": f'{{{{ panel("sweep", x="width", labels={labels}) }}}}'})
    project.write({"docs/dated.md": '{{ panel("dated", start={"day": "2023-12-24"}) }}'})
    project.log = project.build()
    return project


@pytest.fixture(scope="module")
def errors(built):
    """The message for each line of a page of faults."""
    built.write({"faults/index.md": "".join(f"{{{{ {call} }}}}\n\n" for call in FAULTS)})
    built.write({"faults.yml": "INHERIT: mkdocs.yml\ndocs_dir: faults\nsite_dir: failed\n"})
    messages = built.failure("-f", "faults.yml").split("index.md:")[1:]
    return {int(message.partition(":")[0]): message for message in messages}


def data(project, path="index.html"):
    return json.loads(project.page(path).find("live-panel")["data-panel"])


def published(folder):
    return {file.name: file.read_bytes() for file in (folder / "assets/live-lab/lab").glob("*")}


def test_controls_and_bounds_come_from_the_signature(built):
    panel = data(built, "kinds/index.html")
    controls = {
        each["name"]: ([c["text"] for c in each["choices"]], each["bounds"]) for each in panel["controls"]
    }
    assert controls == {
        "size": (["2", "8"], [1, 32]),
        "shape": (["(1, 2)", "(3, 4)"], None),
        "seed": (["0"], [0, 9999]),
        "rate": (["1"], [0.25, 4]),
        "shift": (["-2.0"], [-8, -0.5]),
        "fast": (["True", "False"], None),
        "mode": (["a", "b"], None),
    }
    assert [each["name"] for each in panel["controls"] if each["bounds"] and each["whole"]] == [
        "size",
        "seed",
    ]
    assert [run[1] for run in panel["suggestions"][0]] == ["(3, 4)"]


def test_a_formula_in_a_label_is_not_shown_as_latex(built):
    panel = built.page("formulas/index.html").find("live-panel")
    assert "Score σ²" in panel.text and "ρ" in panel.text and "$" not in str(panel)


def test_dates_and_durations_of_a_grid_are_choices_that_a_page_names_by_their_text(built):
    choices = built.page("dated/index.html").select(".ll-panel-choice")
    assert [choice.text for choice in choices] == ["2024-03-02", "2023-12-24", "1 min 30 s"]
    assert data(built, "dated/index.html")["start"][0] == "2023-12-24"


def test_a_tolerated_failure_is_named_and_has_no_rank_or_point():
    view = View("score", ["size"], "size", False, {}, Notation())
    row = {"width": 8, FAILED: Failure("MemoryError", "too wide")}
    assert view.reading([row]) == Reading(None, ["MemoryError", "—"], [])


def test_a_label_that_the_panel_does_not_show_is_reported(built):
    built.write({"keys/index.md": '{{ panel("sweep", labels={"lean": "Lean", "scor": "Score"}) }}'})
    built.write({"keys.yml": "INHERIT: mkdocs.yml\ndocs_dir: keys\nsite_dir: keyed\n"})
    log = built.run("mkdocs", "build", "-f", "keys.yml").stderr
    assert "the key 'scor' of labels" in log and "the key 'lean'" not in log


def test_without_live_only_the_grid_has_controls_and_no_code_is_published(built):
    assert [each["name"] for each in data(built, "stored/index.html")["controls"]] == ["width", "head"]
    built.write({"quiet/index.md": '{{ panel("sweep") }}'})
    built.write({"quiet.yml": "INHERIT: mkdocs.yml\ndocs_dir: quiet\nsite_dir: unlive\n"})
    assert "publishes" not in built.build("-f", "quiet.yml")
    assert published(built.root / "unlive") == {}


def test_live_publishes_what_the_experiment_used_and_says_so(built):
    live = data(built)["live"]
    manifest = json.loads((built.root / "site/assets/live-lab" / live["bundle"]).read_bytes())
    assert set(manifest["modules"]) == {"lab", "lab.sweep"}
    assert list(manifest["files"]) == ["lab/offset.txt"]
    assert len(manifest["steps"]) == 1
    assert live["runtime"] == pyodide.CDN
    assert "sweep publishes lab/offset.txt, lab/sweep.py, the value of 1 step call" in built.log
    everything = b"".join(published(built.root / "site").values())
    assert b"not for readers" not in everything
    assert str(built.root).encode() not in everything


def test_published_files_are_the_same_anywhere_and_renamed_by_an_edit(built, tmp_path):
    project = panel_project(tmp_path / "else whére")
    source = project.root / "lab/sweep.py"
    source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
    project.build()
    assert published(project.root / "site").items() <= published(built.root / "site").items()
    project.replace("lab/offset.txt", "125", "250")
    project.build()
    assert len(published(project.root / "site").keys() - published(built.root / "site").keys()) == 2


@pytest.mark.parametrize("call", FAULTS)
def test_bad_input_is_named_at_its_line(errors, call):
    assert FAULTS[call] in errors[2 * list(FAULTS).index(call) + 1]
