"""Renders pages against a real lab and converts them with Python-Markdown, without the cost of a build."""

from dataclasses import dataclass
from textwrap import dedent
from types import SimpleNamespace

import markdown
from bs4 import BeautifulSoup

from site_builder.engine.session import Session
from site_builder.engine.settings import Settings
from site_builder.renderers.html.maths import typeset
from site_builder.templating.page import Site
from site_builder.templating.pipeline import Pipeline
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage
from tests.project import Project

EXTENSIONS = [
    *("toc", "tables", "admonition", "attr_list", "def_list", "footnotes", "md_in_html"),
    *(f"pymdownx.{name}" for name in ("details", "superfences", "tabbed", "arithmatex", "highlight")),
]
OPTIONS = {
    "pymdownx.tabbed": {"alternate_style": True},
    "pymdownx.arithmatex": {"generic": True},
}

LAB = {
    "lab/exp.py": '''\
        from site_builder import experiment

        N = 8000
        NASTY = "x|y <b>z</b> *w* _v_ `c` [a](b) $m$ {{ 7 * 7 }} &amp; #1 \\\\"


        @experiment(grid={"width": [1, 2], "seed": [0, 1]}, title="Demo")
        def demo(width, seed):
            """Scores one width."""
            score = width + seed
            return {"score": score, "size": 1000 * width, "gap": float("nan") if width == 2 else 0.5}


        @experiment(grid={"n": [1, 2]})
        def other(n):
            return {"twice": 2 * n}


        @experiment
        def broken():
            return {"x": 1 / 0}


        def scaled(x, by=1):
            return x * by


        def sizes():
            return {"small": 2}


        class KD:
            """A loss."""

            def __init__(self, T=16):
                self.T = T

            @staticmethod
            def probs(z):
                """Softens.

                Then sums."""
                p = z / 1.5
                q = p @ "<G>"
                return q
        ''',
}


def convert(text):
    return markdown.markdown(text, extensions=EXTENSIONS, extension_configs=OPTIONS)


def words(element):
    return " ".join(element.get_text().split())


@dataclass
class Shown:
    rendered: RenderedPage
    html: BeautifulSoup

    @property
    def text(self):
        return words(self.html)

    def all(self, selector):
        return [words(element) for element in self.html.select(selector)]


class Bench:
    def __init__(self, root):
        self.project = Project(root).write(LAB)
        self.settings = Settings(root, root / "lab", root / ".cache", workers=1)
        self.lab = Session(self.settings)
        site = Site(
            docs_dir=root / "docs",
            cache_dir=root / ".cache",
            link=lambda _, to: f"/{to}",
            source_url="https://example.org/blob/main/",
            maths=True,
            config={"site_name": "Bench"},
            pages={"index.md": SimpleNamespace(title="Home")},
        )
        self.renderer = Pipeline(site)

    def once(self, text, lab=None, path="index.md", others=None):
        rendered = self.renderer.render(path, dedent(text), lab or self.lab)
        html = typeset(
            rendered.finish(
                convert(rendered.markdown), References(each.page for each in (others or {}).values())
            )
        )
        assert not any("\ufdd0" <= sign <= "\ufdef" for sign in html), html
        return Shown(rendered, BeautifulSoup(html, "html.parser"))

    def settled(self, text, **options):
        while (shown := self.once(text, **options)).rendered.pending:
            assert self.lab.wait(60)
        return shown

    def show(self, text, **options):
        shown = self.settled(text, **options)
        assert shown.rendered.errors == []
        return shown

    def errors(self, text):
        """Each must also stand in the page."""
        shown = self.settled(text)
        errors = [str(error) for error in shown.rendered.errors]
        assert sorted(each.get_text() for each in shown.html.select(".ll-error")) == sorted(errors)
        return errors
