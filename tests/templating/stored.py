"""Renders pages against results that a test writes down, such as those of failed trials and records."""

from types import SimpleNamespace

from bs4 import BeautifulSoup

from site_builder.sources.memo import Memo
from site_builder.templating.page import Site
from site_builder.templating.pipeline import Pipeline
from site_builder.templating.references import References
from tests.templating.bench import Shown, convert


class Stored:
    """A provider. `values` holds results, and the values of constants and functions, by name."""

    def __init__(self, folder, values, recordings=(), language="en"):
        self.values, self.recordings = values, {each.name: each for each in recordings}
        self.snapshot = SimpleNamespace(root=folder)
        self.memo = Memo(folder, lambda: None)
        self.pipeline = Pipeline(Site(folder, folder, lambda _, to: f"/{to}", language=language))

    def results(self, name):
        return self.values[name]

    constant = results

    def call(self, name, args, kwargs):
        return self.values[name]

    def recording(self, name):
        return self.recordings.get(name)

    def render(self, text):
        return self.pipeline.render("index.md", text, self)

    def show(self, text):
        rendered = self.render(text)
        assert rendered.errors == []
        html = rendered.finish(convert(rendered.markdown), References())
        return Shown(rendered, BeautifulSoup(html, "html.parser"))

    def tip(self, text):
        """The lines of the page's first pop-up."""
        return self.show(text).html.select_one("[data-tip]")["data-tip"].splitlines()
