"""What `live-lab sync` checks, refuses, replaces and removes."""

import os
from pathlib import Path

import pytest

from site_builder.data.kinds import Failure
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.data.rows import FAILED
from site_builder.engine.session import Session

README = "<!-- live-lab: mean_hours --><!-- /live-lab -->\n\n<!-- live-lab: growth --><!-- /live-lab -->\n"
TARGETS = ("README.md", "paper/results")


@pytest.fixture
def site(site):
    return site.write({"README.md": README})


def test_check_fails_from_an_edit_until_the_next_sync(site):
    assert "README.md" in site.refusal(*TARGETS, "--check")
    site.sync(*TARGETS)
    assert "up to date" in site.sync(*TARGETS, "--check")
    site.replace("lab/routes.py", "96 / vans", "90 / vans")
    behind = {Path(line.strip()).name for line in site.refusal(*TARGETS, "--check").splitlines()}
    assert {"README.md", "growth.svg", "results.tex", "hours.tex", "growth.pdf"} <= behind
    assert "depot.pdf" not in behind
    site.sync(*TARGETS)
    assert "-->28.12<!--" in site.read("README.md")


def test_digits_that_no_reader_sees_and_git_s_line_ends_leave_a_target_current(site):
    site.sync(*TARGETS)
    for path in ("README.assets/growth.svg", "paper/results/hours.tex", "paper/results/live-lab.json"):
        site.write({path: site.read(path).replace("\n", "\r\n").encode()})
    site.replace("lab/routes.py", "seed * 0.37", "seed * 0.37 + 1e-9")
    site.sync(*TARGETS, "--check")


@pytest.mark.parametrize(
    "path", ["README.assets/growth.svg", "paper/results/growth.pdf", "paper/results/hours.tex"]
)
def test_a_damaged_or_deleted_file_is_behind(site, path):
    site.sync(*TARGETS)
    before = site.files()
    site.write({path: b"damaged"})
    assert Path(path).name in site.refusal(*TARGETS, "--check")
    (site.root / path).unlink()
    site.sync(*TARGETS)
    assert site.files() == before


def test_files_of_a_dropped_id_go_and_the_author_s_stay(site):
    site.write({"paper/main.tex": "Mine", "paper/photo.pdf": "Mine"}).sync("paper")
    site.write({"paper/copy.tex": site.read("paper/hours.tex"), "docs/more.md": "# More\n"})
    site.replace("docs/index.md", 'see("growth")', '"the text"')
    site.sync("paper")
    kept = {"main.tex", "photo.pdf", "copy.tex", "hours.tex", "results.tex", "live-lab.json"}
    assert set(os.listdir("paper")) == kept


@pytest.mark.parametrize("name", ["results.tex", "hours.tex", "growth.pdf"])
def test_a_file_of_the_author_s_is_never_replaced(site, name):
    assert f"{name} is in the way" in site.write({f"paper/{name}": "Mine"}).refusal("README.md", "paper")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("{% claim 1 > 2 %}It is more.{% endclaim %}", "other.md:1: This claim is false"),
        ("{{ nothing }}", "other.md:1: 'nothing' is not defined"),
        ('{{ table([{"a": 1}], id="results") }}', "other.md:1: A table cannot have this id"),
        ('{{ table([{"a": 1}], id="Hours") }}', "one file on macOS and Windows"),
    ],
)
def test_a_faulty_site_is_not_copied(site, page, message):
    assert message in site.write({"docs/other.md": page}).refusal(*TARGETS)


def test_an_outdated_record_is_not_copied(site, monkeypatch):
    old = Recording("routes", "2024-03-02", outdated="lab.routes.routes changed.")
    monkeypatch.setattr(Session, "recording", lambda self, name: old if name == "routes" else None)
    assert "'mean_hours' rests on a record that is older than the code" in site.refusal("README.md")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["REDME.md"], "There is no file REDME.md"),
        (["mkdocs.yml"], "neither a Markdown file nor a folder"),
        (["main.tex"], "neither a Markdown file nor a folder"),
        (["README.md", "mkdocs.yml/results"], "No file was changed"),
        (["README.md", "--language", "fr"], "no pages in the language 'fr'"),
    ],
)
def test_a_wrong_target_is_named(site, arguments, message):
    assert message in site.refusal(*arguments)


def test_a_link_and_permissions_are_kept(site):
    Path("README.md").chmod(0o640)
    mode = Path("README.md").stat().st_mode
    Path("LINK.md").symlink_to("README.md")
    site.sync("LINK.md")
    assert Path("LINK.md").is_symlink() and Path("README.md").stat().st_mode == mode
    assert "-->29.87<!--" in site.read("README.md")


def test_a_number_that_lacks_trials_and_a_long_table_are_mentioned(site, monkeypatch):
    failed = {"seed": 1, FAILED: Failure("MemoryError")}
    partial = Results("routes", "", ("seed",), [{"seed": 0, "hours": 1}, failed])
    monkeypatch.setattr(Session, "results", lambda self, name: partial)
    page = '{{ results("routes").mean("hours") | id("some") }}\n\n{{ table([{"n": 1}] * 46, id="long") }}'
    log = site.write({"docs/index.md": page, "docs/more.md": ""}).sync("paper")
    assert "index.md:1: Some trials behind 'some' failed" in log and "long.tex has 46 rows" in log
