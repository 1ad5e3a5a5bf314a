"""`mkdocs build` with the plugin."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.hosts.labs import FILES, MEAN, configure, ran, text
from tests.project import Project

PLAIN = "Title: Plain\n\n# Plain {#top}\n\n`{{ x }}` and $\\frac{{a}}{b}$, [home](index.md).\n"
SPARE = '{{ results("spare").mean("score") }}'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("build") / "project").write(FILES)
    configure(
        project, "[search, live-lab: {exclude: [raw.md]}]", "draft_docs: draft.md\nexclude_docs: old/\n"
    )
    project.write(
        {
            "docs/titled.md": f'# R&D {{{{ {MEAN} }}}} {{{{ "a<b" }}}}\n\n## Part {{{{ {MEAN} }}}}\n',
            "docs/front.md": f"---\ntitle: 'Front {{{{ {MEAN} }}}}'\n---\n\nText\n",
            "docs/plain.md": PLAIN,
            "docs/whole.md": '{% set name = "Ada" %}\n{% include "part.md" %}',
            "docs/part.md": "Hello {{ name }}",
            **dict.fromkeys(["docs/raw.md", "docs/draft.md", "docs/old/page.md"], SPARE),
        }
    )
    project.log = project.build("--strict")
    return project


def test_only_what_published_pages_use_runs_and_the_log_says_why(built):
    assert ran(built) == ["demo", "demo"]
    assert "2 trials of demo" in built.log
    assert SPARE in text(built, "raw/index.html")


def test_titles_are_clean_in_the_nav_the_toc_and_the_search(built):
    page = built.page("titled/index.html")
    links = {link.get_text(strip=True) for link in page.select(".md-nav__link")}
    assert {"R&D 102 a<b", "Part 102", "Front 102"} <= links
    index = json.loads((built.root / "site/search/search_index.json").read_bytes())
    assert {"Part 102", "Front 102"} <= {entry["title"] for entry in index["docs"]}


def test_a_page_without_template_syntax_is_as_without_the_plugin(built, project):
    configure(project, "[search]").write({"docs/plain.md": PLAIN}).build()
    assert str(built.page("plain/index.html").article) == str(project.page("plain/index.html").article)


def test_a_page_that_works_only_where_it_is_included_is_no_error(built):
    assert "Hello Ada" in text(built, "whole/index.html")
    assert "Hello {{ name }}" in text(built, "part/index.html")


def test_the_site_lists_its_numbers_and_holds_no_trace_of_the_machine(built):
    numbers = json.loads((built.root / "site/assets/live-lab/numbers.json").read_bytes())
    assert list(numbers["index.md"].values()) == ["102"]
    for file in filter(os.path.isfile, (built.root / "site").rglob("*")):
        assert str(built.root.parent).encode() not in file.read_bytes()
        assert "preview" not in file.name


def test_the_trials_of_different_pages_run_together(project):
    lab = """
        import os, time
        from site_builder import experiment

        def meet(me, other):
            os.close(os.open(f"../{me}", os.O_CREAT | os.O_WRONLY))
            while not os.path.exists(f"../{other}"):
                time.sleep(0.02)
            return {"met": 1}

        @experiment
        def a():
            return meet("a", "b")

        @experiment
        def b():
            return meet("b", "a")
        """
    pages = {f"docs/{name}.md": f'Met {{{{ results("{name}").value("met") }}}}' for name in "ab"}
    configure(project, "[live-lab: {workers: 2, timeout: 30}]").write({"lab/pair.py": lab, **pages}).build()
    assert "Met 1" in text(project, "b/index.html")


def test_a_failed_build_reports_all_errors_and_keeps_the_last_site(project):
    project.write(FILES).build()
    before = sorted((project.root / "site").rglob("*"))
    project.write({"docs/a.md": "\n{{ typo }}", "docs/b.md": b"ok\n\nGr\xf6\xdfe", "docs/c.md": "{% if %}"})
    log = project.failure()
    assert all(place in log for place in ("3 errors", "a.md:2", "b.md:3", "c.md:1"))
    assert sorted((project.root / "site").rglob("*")) == before
    assert "The score is 102." in text(project)


def test_a_dirty_build_is_not_stale(project):
    project.write(FILES).build()
    project.replace("lab/helper.py", "100", "200")
    project.build("--dirty")
    assert "The score is 202." in text(project)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")
def test_a_terminal_gets_a_bar_and_ctrl_c_leaves_no_worker_and_the_last_site(project):
    import pty

    project.build()
    project.write(FILES | {"lab/helper.py": "import time\ndef bonus():\n    time.sleep(60)\n"})
    screen, terminal = pty.openpty()
    command, env = [sys.executable, "-m", "mkdocs", "build"], project.env | {"CI": "", "TERM": "xterm"}
    with subprocess.Popen(command, cwd=project.root, env=env, stderr=terminal) as build:
        os.close(terminal)
        shown = b""
        while b"0/2" not in shown:
            shown += os.read(screen, 4096)
        while not ran(project):
            time.sleep(0.05)
        workers = psutil.Process(build.pid).children(recursive=True)
        build.send_signal(signal.SIGINT)
        assert build.wait(5) != 0
    os.close(screen)
    assert workers
    assert not psutil.wait_procs(workers, 2)[1]
    assert text(project) == "Home"


def test_the_compiled_theme_is_kept_but_never_outlives_what_it_came_from(project):
    hook = "def on_env(env, **_):\n    env.filters['stamp'] = lambda text: text + ' one'\n"
    footer = '{% extends "base.html" %}{% block footer %}{{ "Stamp" | stamp }}{% endblock %}'
    configure(project, more="hooks: [hook.py]\n").write({"hook.py": hook, "theme/main.html": footer})
    project.replace("mkdocs.yml", "font: false", "font: false, custom_dir: theme")
    project.build()
    first = (project.root / "site/index.html").read_text("utf-8")
    project.replace("hook.py", "' one'", "' two!'")
    project.build()
    assert (project.root / "site/index.html").read_text("utf-8") == first.replace("Stamp one", "Stamp two!")
    assert "Stamp one" in first

    project.replace("hook.py", "    env.f", "    env.trim_blocks = env.lstrip_blocks = True\n    env.f")
    project.build()
    assert (project.root / "site/index.html").read_text("utf-8").count("\n") < first.count("\n")
