"""Finds the regions `<!-- live-lab: ID -->…<!-- /live-lab -->` in a Markdown file."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from site_builder.errors import LabError
from site_builder.templating.language.blocks import split_margin
from site_builder.templating.language.scanner import scan

_MARKER = re.compile(r"<!--\s*(?:live-lab\s*:(?P<id>[^<>]*)|/\s*live-lab\s*)-->")
_LINE_END = re.compile(r"\r\n|\r|\n")
_TAG = re.compile(r"</?[a-zA-Z]")
# Only code hides a marker, and neither a template tag nor a formula does. Each stand-in keeps the length.
_FOR_SCANNER = str.maketrans({"{": "(", "$": "S", "\r": " ", "\ufeff": "\n"})


@dataclass(frozen=True)
class Marker:
    id: str | None  # None if it closes a region
    line: int
    start: int
    end: int
    is_in_code: bool  # as in an example of how to write one


@dataclass(frozen=True)
class Region:
    id: str
    line: int
    start: int  # where its content starts and ends in the text
    end: int
    line_end: str
    margin: str | None  # what indents its lines in a list or a quotation; None if it starts inside a line
    is_in_html: bool  # its line starts with a tag, so Markdown in it would be shown as it is written


class MarkdownFile:
    """The text holds any bytes that are not UTF-8 as surrogates, so that they can be written back."""

    def __init__(self, path: Path) -> None:
        self.path, self.saved = path, path.read_bytes()
        self.text = self.saved.decode("utf-8", "surrogateescape")
        self.is_utf8 = self.text == self.saved.decode("utf-8", "replace")
        self._scanned = re.sub("\r(?!\n)", "\n", self.text).translate(_FOR_SCANNER)
        self.markers = list(self._find_markers())
        self.regions = list(self._pair_markers())
        if not self.regions:
            example = "<!-- live-lab: ID --><!-- /live-lab -->"
            advice = "Save it as UTF-8." if "\0" in self.text else f"Add one, outside code: {example}"
            raise LabError(f"{path} has no region to fill. {advice}")

    def error(self, message: str, line: int) -> LabError:
        return LabError(message, str(self.path), line)

    def _find_markers(self) -> Iterator[Marker]:
        code = [span for span in scan(self._scanned) if span.kind == "code"]
        edges = [edge for span in code for edge in (span.start, span.end)]
        line, position = 1, len(self.text) - len(self.text.removeprefix("\ufeff"))
        for found in _MARKER.finditer(self.text):
            line += self._scanned.count("\n", position, found.start())
            position = found.start()
            id = None if found["id"] is None else found["id"].strip()
            yield Marker(id, line, *found.span(), is_in_code=bisect(edges, position) % 2 == 1)

    def _pair_markers(self) -> Iterator[Region]:
        markers = (marker for marker in self.markers if not marker.is_in_code)
        for opener in markers:
            if opener.id is None:
                raise self.error(
                    "This <!-- /live-lab --> closes no region. Remove it, or open one.", opener.line
                )
            closer = next(markers, None)
            if closer is None or closer.id is not None:
                message = f"The region of {opener.id!r} is not closed. End it with <!-- /live-lab -->."
                raise self.error(message, opener.line)
            line_start = self._scanned.rfind("\n", 0, opener.start) + 1
            margin, before = split_margin(self._scanned[line_start : opener.start])
            if not margin.strip() and self._follows_tag(line_start):
                margin = ""  # it only indents HTML, but would make code of the Markdown
            yield Region(
                opener.id,
                opener.line,
                start=opener.end,
                end=closer.start,
                line_end=self._line_end(opener.end),
                margin=None if before else margin,
                is_in_html=bool(_TAG.match(before)),
            )

    def _follows_tag(self, line_start: int) -> bool:
        """Whether the line above is a line of HTML."""
        above = self._scanned.rfind("\n", 0, max(line_start - 1, 0)) + 1
        return bool(_TAG.match(self._scanned[above:line_start].lstrip()))

    def _line_end(self, position: int) -> str:
        """That of the line at this position, or else the file's first."""
        found = _LINE_END.search(self.text, position) or _LINE_END.search(self.text)
        return found[0] if found else "\n"
