"""The `live-lab` commands, and `results` in a script."""

import csv
import json
import subprocess
import sys

import pytest

from tests.hosts.labs import FILES, MEAN, ran, text
from tests.project import Project


@pytest.fixture
def project(project):
    return project.write(FILES)


def output(project, *args):
    done = project.live_lab(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(project, *args):
    done = project.live_lab(*args)
    assert done.returncode != 0, done.stdout
    assert "site_builder/hosts" not in done.stderr
    return done.stderr


def test_status_foretells_what_run_does(project):
    assert "2 trials of demo would run" in output(project, "status")
    assert ran(project) == []
    output(project, "run")
    assert ran(project) == ["demo", "demo"]
    assert "Nothing would run" in output(project, "status")
    project.replace("lab/helper.py", "100", "200")
    assert "lab.helper.bonus changed" in output(project, "status", "demo")
    assert not (project.root / "site").exists()


def test_run_takes_names_and_force(project):
    output(project, "run", "demo", "spare")
    assert ran(project) == ["demo", "demo", "spare"]
    output(project, "run", "--force", "spare")
    assert ran(project) == ["spare"]
    assert "Did you mean 'demo'" in refusal(project, "run", "dmeo")


def test_run_and_status_report_a_false_claim(project):
    project.write({"docs/index.md": f"# T\n\n{{% claim {MEAN} < 5 %}}It is small.{{% endclaim %}}"})
    for command in ("run", "status"):
        assert "index.md:3" in refusal(project, command)


def test_export_prints_the_rows_and_nothing_else(project):
    assert list(csv.reader(output(project, "export", "demo").splitlines())) == [
        ["width", "score"],
        ["1", "101"],
        ["3", "103"],
    ]
    elsewhere = Project(project.root.with_name("elsewhere"))
    exported = output(elsewhere, "export", "spare", "--format", "json", "-f", project.root / "mkdocs.yml")
    assert json.loads(exported) == [{"score": 7, "note": "=Größe"}]


def test_clean_drops_only_what_no_page_uses_and_only_when_it_can_tell(project):
    output(project, "run", "demo", "spare")
    ran(project)
    project.replace("docs/index.md", '"demo"', '"dmeo"')
    assert "Nothing was dropped" in refusal(project, "clean")
    project.replace("docs/index.md", '"dmeo"', '"demo"')
    output(project, "clean")
    output(project, "run", "demo", "spare")
    assert ran(project) == ["spare"]
    output(project, "clean", "--all")
    assert "2 trials of demo would run" in output(project, "status", "demo")


def test_diff_names_the_number_that_an_edit_moved(project):
    project.build("-d", "old")
    project.replace("lab/helper.py", "100", "200")
    project.build()
    assert "| 102 | 202 |" in output(project, "diff", "old", "site")


def test_a_script_gets_results_from_the_nearest_site(project):
    project.write({"docs/show.py": f"from site_builder import results\nprint({MEAN})"})
    done = subprocess.run(
        [sys.executable, "show.py"], cwd=project.root / "docs", capture_output=True, text=True
    )
    assert done.stdout == "102.0\n", done.stderr


def test_the_starter_builds_under_the_stock_theme_and_properdocs(project):
    output(project, "new", "start/here")
    project.root /= "start/here"
    project.build("--strict")
    page, words = project.page(), text(project)
    assert all(
        page.select(part) for part in ("live-figure", "article table", "article pre code", ".ll-claim")
    )
    done = project.run("properdocs", "build", "--strict", "-f", "mkdocs.yml")
    assert done.returncode == 0, done.stderr
    assert text(project) == words
    project.build("--strict", "--theme", "mkdocs")
    assert project.page().select_one("[role=main] p").get_text() == page.article.p.get_text()


def test_new_never_overwrites(project):
    before = {path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")}
    assert "already has mkdocs.yml" in refusal(project, "new", ".")
    assert {path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")} == before
