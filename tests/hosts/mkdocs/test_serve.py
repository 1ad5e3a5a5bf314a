"""`mkdocs serve`, as a client without a browser sees it."""

import time

import pytest

from tests.hosts.labs import FILES, configure, notebook, ran
from tests.hosts.served import Served


def test_a_strict_server_starts_on_errors_and_outlasts_a_broken_config(project):
    configure(project, more="strict: true\n").write({"docs/index.md": "Before {{ typo }} after"})
    with Served(project) as served:
        assert "index.md:1" in served.text()
        configure(project, "[live-lab: {workers: none}]").write({"docs/index.md": "Mended {{ 6 * 7 }}"})
        served.shows("workers must be a whole number")
        configure(project)
        served.shows("Mended 42")


def test_all_that_a_result_depends_on_is_watched_without_a_loop(project):
    helper = """
        import tools

        def bonus():
            for folder in ("lab", "docs"):
                with open(f"{folder}/output.txt", "w") as output:
                    print("written by a trial", file=output)
            return int(open("data/bonus.txt").read()) + tools.EXTRA
        """
    project.write(FILES | {"lab/helper.py": helper, "tools.py": "EXTRA = 0\n"})
    with Served(project) as served:
        served.shows("FileNotFoundError")
        project.write({"data/bonus.txt": "100"})
        served.shows("The score is 102.")
        project.replace("data/bonus.txt", "100", "200")
        assert "102" not in served.text()
        served.shows("The score is 202.")
        project.replace("tools.py", "0", "5")
        served.shows("The score is 207.")
        time.sleep(0.5)
        served.text()
        builds = served.log.count("Building documentation")
        time.sleep(1)
        assert served.log.count("Building documentation") == builds


def test_a_child_process_that_writes_into_the_lab_causes_no_loop(project):
    helper = """
        import subprocess, sys

        def bonus():
            subprocess.run([sys.executable, "-c", "open('lab/log.txt', 'a').write('a line')"])
            return 100
        """
    with Served(project.write(FILES | {"lab/helper.py": helper})) as served:
        served.shows("The score is 102.")
        served.until(lambda: ran(project) == [] and time.sleep(2) is None and ran(project) == [])
        assert "The score is 102." in served.text()


def test_a_notebook_fills_in_and_a_dirty_server_is_not_stale(project):
    configure(project, more="nav: [index.md, n.ipynb]\n").write(FILES)
    project.write({"docs/n.ipynb": notebook("from lab import helper\nprint('bonus', helper.bonus())")})
    with Served(project, "--dirty") as served:
        served.shows("bonus 100", "n/")
        project.replace("lab/helper.py", "100", "200")
        assert "bonus 100" not in served.text("n/")
        served.shows("bonus 200", "n/")
        served.shows("The score is 202.")


def test_without_live_reload_the_first_page_is_complete(project):
    with Served(project.write(FILES), "--no-livereload") as served:
        assert "The score is 102." in served.text()
        assert ran(project) == ["demo", "demo"]


def test_a_mistake_in_the_config_shows_its_cause_in_the_page(project):
    with Served(project) as served:
        served.shows("Home")
        project.replace("mkdocs.yml", "material", "materail")
        assert "Unrecognised theme name: 'materail'" in served.text()
        configure(project, "[serach, live-lab]")
        assert 'The "serach" plugin is not installed' in served.text()
        configure(project, more="strict: true\n")
        served.shows("Home")
        project.write({"docs/index.md": "[A link](nowhere.md)"})
        assert "'nowhere.md'" in served.text() and "strict mode" in served.text()


@pytest.mark.parametrize("flags", [(), ("--clean",)])
def test_an_optional_include_shows_once_its_file_arrives(project, flags):
    project.write({"docs/index.md": 'Before {% include "../notes/extra.md" ignore missing %} after'})
    with Served(project, *flags) as served:
        served.shows("Before after")
        project.write({"notes/extra.md": "and"})
        served.shows("Before and after")
