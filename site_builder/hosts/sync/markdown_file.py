"""Fills the regions of a Markdown file, and keeps their pictures in a folder beside it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from site_builder.content.charts.chart import Chart
from site_builder.content.inline import Number
from site_builder.content.tables.table import Table
from site_builder.data.pictures import Picture
from site_builder.errors import suggest
from site_builder.hosts.sync.changes import Change
from site_builder.hosts.sync.exhibits import HOW_TO_NAME, Exhibit
from site_builder.hosts.sync.own_files import PictureFile, changes_in
from site_builder.hosts.sync.regions import MarkdownFile, Region
from site_builder.renderers import markdown
from site_builder.renderers.layout import formulas


def markdown_changes(
    path: Path, exhibits: Mapping[str, Exhibit], warn: Callable[[str], None]
) -> list[Change]:
    file = MarkdownFile(path)
    for marker in file.markers:
        if marker.is_in_code and marker.id in exhibits:
            warn(
                str(
                    file.error(
                        f"The region of {marker.id!r} stands in code, so it is not filled.", marker.line
                    )
                )
            )
    filler = _Filler(file)
    parts, position = [], 0
    for region in file.regions:
        if region.id not in exhibits:
            advice = suggest(region.id, exhibits) or HOW_TO_NAME
            raise file.error(f"Nothing on the site has the id {region.id!r}.{advice}", region.line)
        exhibits[region.id].check(warn)
        content = filler.content(region, exhibits[region.id]).replace("\n", region.line_end)
        if not file.is_utf8:  # entities are right in any encoding
            content = content.encode("ascii", "xmlcharrefreplace").decode()
        parts += [file.text[position : region.start], content]
        position = region.end
    filled = "".join([*parts, file.text[position:]]).encode("utf-8", "surrogateescape")
    changes = changes_in(filler.folder, filler.pictures)
    return changes if filled == file.saved else [*changes, Change(path, filled)]


class _Filler:
    """Writes the content of regions, and collects the pictures that it names."""

    def __init__(self, file: MarkdownFile) -> None:
        self.file, self.folder = file, file.path.with_name(f"{file.path.stem}.assets")
        self.pictures: dict[str, PictureFile] = {}

    def content(self, region: Region, exhibit: Exhibit) -> str:
        shown = exhibit.content
        if isinstance(shown, Number):
            return markdown.inline(shown.text)
        if isinstance(shown, Table):
            if region.margin is None:
                message = f"{region.id!r} is a table, so its region must start on a line of its own."
                raise self.file.error(message, region.line)
            block = markdown.table(shown.printed, lambda picture: self._add_picture(exhibit, picture))
        else:
            write = markdown.html_image if region.is_in_html else markdown.image
            block = write(self._add_picture(exhibit, shown), formulas.plain(exhibit.plain(shown.alt)))
            if region.margin is None:
                return block
        caption = markdown.paragraph(exhibit.caption(formulas.plain, lambda target: target.text))
        return _indented(f"{block}\n\n{caption}".strip(), region.margin)

    def _add_picture(self, exhibit: Exhibit, subject: Chart | Picture) -> str:
        """Gives its path from the Markdown file."""
        if isinstance(subject, Picture):
            name = subject.file_name
        else:
            format = subject.drawing.format if isinstance(subject.drawing, Picture) else "svg"
            name = f"{exhibit.id}.{format}"
        self.pictures[name] = exhibit.drawing(subject, "svg")
        return f"{self.folder.name}/{name}"


def _indented(block: str, margin: str) -> str:
    """Between blank lines, which part it from the two markers."""
    lines = [(margin + line).rstrip(" \t") for line in ["", *block.split("\n"), ""]]
    return "\n".join(["", *lines, margin])
