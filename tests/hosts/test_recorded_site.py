"""What readers are told of results that were recorded, then outdated by an edit, and then kept."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest

from tests.hosts.labs import configure
from tests.project import Project

FILES = {
    "lab/rates.txt": "3",
    "lab/cells.py": """
        from pathlib import Path
        from site_builder import experiment, step

        LIMIT = 80

        @experiment(grid={"heat": [10, 45], "seed": [0, 1]}, tolerate=[OverflowError])
        def fade(heat, seed):
            if heat == 45 and seed:
                raise OverflowError("runaway")
            return {"loss": heat * int(Path("lab/rates.txt").read_text()) + seed}

        @step
        def offset():
            return 5

        @experiment(grid={"amps": [1, 2]})
        def drift(amps, fast=False):
            return {"volts": amps + offset()}
        """,
    "docs/index.md": """
        # Cells

        {% set r = results("fade") %}
        It loses {{ r.max("loss") }} of {{ constant("lab.cells.LIMIT") }}.
        {% claim r.min("loss") > 1 %}Always some.{% endclaim %}

        {{ table(r, rows="heat", value="loss") }}

        {{ panel("fade", live=true) }}

        {{ panel("drift", live=true, start={"amps": 3},
                 suggestions={"Both": {"amps": [1, 2]}, "More": {"amps": 5}}) }}
        """,
}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """The log and the page of each build. The first has the record alone, as a fresh clone would."""
    project = Project(tmp_path_factory.mktemp("recorded") / "project").write(FILES)
    configure(project, "[{live-lab: {outdated_records: mark}}]")

    def built(*flags):
        return SimpleNamespace(log=project.build(*flags), page=project.page())

    assert project.live_lab("record").returncode == 0
    shutil.rmtree(project.root / ".cache")
    recorded = built("--strict")
    project.replace("lab/cells.py", "+ seed}", "+ seed * 1}")
    outdated = built()
    assert project.live_lab("keep", "fade", "--reason", "Times <one>").returncode == 0
    return SimpleNamespace(recorded=recorded, outdated=outdated, kept=built("--strict"))


def tips(build):
    return [each["data-tip"].splitlines() for each in build.page.select("[data-tip]")]


def test_a_number_tells_of_its_record_and_of_the_trial_that_failed(builds):
    number, constant, claim = tips(builds.recorded)
    assert "1 trial failed with OverflowError and is left out" in number
    assert re.match(r"fade was recorded on \d{4}-\d\d-\d\d with Python 3", number[-1])
    assert constant[-1].startswith("lab.cells.LIMIT was recorded with Python 3")
    assert claim[0].startswith("Checked")
    assert builds.recorded.page.select(".ll-table td")[-1].text == "135.0 (1 of 2, OverflowError)"


def test_an_outdated_record_marks_what_rests_on_it(builds):
    page = builds.outdated.page
    assert page.select_one(".ll-outdated-page li").text.endswith("no longer holds: lab.cells.fade changed.")
    assert [number.text for number in page.select(".ll-outdated")] == ["135"]
    assert [block.select_one(".ll-table, .ll-panel").name for block in page.select(".ll-outdated-block")] == [
        "figure",
        "live-panel",
    ]
    assert tips(builds.outdated)[2][0].startswith("Not checked")


def test_a_kept_record_gives_the_reason(builds):
    assert tips(builds.kept)[0][-1] == "Kept through an edit: Times <one>"
    assert not builds.kept.page.select("[class*=ll-outdated]")


def test_a_recorded_panel_is_live_if_its_data_is_at_hand(builds):
    assert builds.recorded.page.find("live-panel").select(".ll-panel-run")
    assert "fade publishes lab/cells.py, lab/rates.txt" in builds.recorded.log


def test_a_recorded_panel_that_lacks_a_step_offers_only_what_it_can_show(builds):
    panel = builds.recorded.page("live-panel")[1]
    assert not panel.select(".ll-panel-run, .ll-panel-number")
    assert [choice.text for choice in panel.select(".ll-panel-choice")] == ["1", "2", "False"]
    assert [button.text for button in panel.select(".ll-panel-suggestion")] == ["Both"]
    assert json.loads(panel["data-panel"])["start"] == ["1", "False"]
    assert "Only the stored runs are offered" in panel.text
    assert "The live panel of drift offers only its stored runs" in builds.recorded.log
