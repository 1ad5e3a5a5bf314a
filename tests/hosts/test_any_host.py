"""What holds under each host."""

import pytest

from tests.hosts.labs import configure, text
from tests.project import Project

FILES = {
    "lab/plots.py": """
        from pathlib import Path

        def draw():
            Path("docs/img").mkdir(exist_ok=True)
            for name in ("plot.svg", "private.svg"):
                Path("docs/img", name).write_text("<svg/>")
            Path("docs/img/legend.txt").write_text("A legend")
            return 1538
        """,
    "docs/index.md": '![Plot](img/plot.svg) of {{ run("lab.plots.draw") }}. {% include "img/legend.txt" %}',
    "docs/part/about.md": """\
        ---
        author: Ada
        ---
        # About

        {{ config.extra.version }}; {{ page.title }}; {{ page.meta.author }}; {{ page.url }}
        """,
}
MORE = "  - live_lab\nextra: {version: v3}\nexclude_docs: private.svg\n"


@pytest.fixture(scope="module", params=["mkdocs", "properdocs", "zensical"])
def built(request, tmp_path_factory):
    project = configure(Project(tmp_path_factory.mktemp("host") / "project").write(FILES), more=MORE)
    strict = [] if request.param == "zensical" else ["--strict"]  # Zensical warns of the picture at first
    done = project.run(request.param, "build", *strict)
    assert done.returncode == 0, done.stdout + done.stderr
    return project


def test_what_a_trial_saves_into_docs_is_in_the_first_build(built):
    assert (built.root / "site" / built.page().article.img["src"]).read_text() == "<svg/>"
    assert "A legend" in text(built)
    assert not (built.root / "site/img/private.svg").exists()


def test_pages_get_config_and_page(built):
    assert "v3; About; Ada; part/about/" in text(built, "part/about/index.html")


def test_commands_give_pages_the_same_names(built):
    done = built.live_lab("status")
    assert done.returncode == 0, done.stderr
