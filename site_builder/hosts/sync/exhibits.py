"""The numbers, tables and figures of a site that have an id."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from site_builder.content.captions import CaptionNumber, CrossReference
from site_builder.content.charts.chart import Chart
from site_builder.content.charts.graph import Graph
from site_builder.content.inline import Number
from site_builder.content.tables.table import Table
from site_builder.data.pictures import Picture
from site_builder.errors import LabError
from site_builder.hosts.edition import Edition
from site_builder.hosts.sync.own_files import PictureFile
from site_builder.renderers.picture.files import chart_file
from site_builder.sources.digests import digest
from site_builder.templating.ids import Named
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage
from site_builder.templating.tokens import TOKEN

HOW_TO_NAME = ' Give a number one with | id("…"), and a table or figure with id="…".'

_LONG_FLOAT = re.compile(r"\d+\.\d{7,}(?:e[-+]\d+)?")


@dataclass(frozen=True)
class Exhibit:
    id: str
    content: Number | Table | Chart
    named: Named
    rendered: RenderedPage  # the page that gives the id
    references: References

    def check(self, warn: Callable[[str], None]) -> None:
        """A copy has no pop-up to say that its results are old, or that some of its trials failed."""
        if self.named.is_outdated:
            raise self.error(
                f"{self.id!r} rests on a record that is older than the code. "
                "Renew it with `live-lab record`, or carry it over with `live-lab keep`."
            )
        if isinstance(self.content, Number) and self.content.lacks_trials:
            warn(str(self.error(f"Some trials behind {self.id!r} failed. Say so beside its copy.")))

    def error(self, message: str) -> LabError:
        """An error at the place where the page gives the id."""
        return self.rendered.page.own_error(LabError(message, *self.named.place))

    def caption(self, escape: Callable[[str], str], refer: Callable[[CaptionNumber], str]) -> str:
        """The caption, and the note on what was averaged. `refer` writes each `see` in it."""
        assert not isinstance(self.content, Number)
        title = self.content.title if isinstance(self.content, Chart) else ""
        text = " ".join(
            _sentence(part) for part in (self.content.caption or title, self.content.note) if part
        )
        parts = []
        for part in re.split(f"({TOKEN.pattern})", text):
            content = getattr(self.rendered.tokens[part], "content", None) if TOKEN.fullmatch(part) else None
            if isinstance(content, CrossReference):
                target = self.references.number(self.rendered.page, content.id)
                assert target, "a site with a reference to nothing is not copied"
                parts.append(refer(target))
            else:
                parts.append(escape(part))
        return "".join(parts)

    def plain(self, text: str) -> str:
        """With each `see` in it as the site words it."""
        return self.rendered.resolved(text, self.references)

    def drawing(self, subject: Chart | Picture, format: str) -> PictureFile:
        """The figure, or a picture in the table, as a file that is drawn only if it has changed."""
        chart = Chart(subject, alt="") if isinstance(subject, Picture) else subject

        def draw() -> bytes:
            try:
                _, content = chart_file(chart, format, self.rendered.page.provider.memo)
            except LabError as error:
                raise self.error(f"{self.id!r} cannot be drawn. {error.message}") from None
            return content

        return PictureFile(_fingerprint(chart), draw)


def exhibits_of(edition: Edition) -> dict[str, Exhibit]:
    pages, references = edition.pages, edition.references
    return {
        id: Exhibit(id, named.content, named, pages[page.path], references)
        for id, (page, named) in references.named.items()
        if isinstance(named.content, Number | Table | Chart)
    }


def _sentence(text: str) -> str:
    """With a full stop, unless it ends in punctuation of its own."""
    return text if text.rstrip().endswith(tuple(".!?:…。")) else f"{text.rstrip()}."


def _fingerprint(chart: Chart) -> str:
    """A hash of what it shows.

    Machines differ in the last digits of a coordinate, so a graph's are left out. The graph also holds each
    value as its reader sees it, and those digits all count.
    """
    if isinstance(chart.drawing, Picture):
        return chart.drawing.file_name
    description = ascii([chart.drawing, chart.height])
    if isinstance(chart.drawing, Graph):
        description = _LONG_FLOAT.sub(lambda found: f"{float(found[0]):.4g}", description)
    return digest(description)
