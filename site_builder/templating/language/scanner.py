"""One pass over a page that finds its template tags, and the code, maths and comments that hide tags.

Whichever opens first wins: a tag may hold a backtick, and code may hold braces.
"""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Literal

from markdown.util import BLOCK_LEVEL_ELEMENTS

from site_builder.templating.language.blocks import Blocks, split_margin
from site_builder.templating.language.tags import broken_tag_end, keyword, tag_end

Kind = Literal["tag", "broken", "code", "maths", "html"]

_KIND_BY_FIRST_SIGN: dict[str, Kind] = {"`": "code", "<": "html"}
_OPENER = re.compile(
    r"\n | \{[{%\#] | `+ | \$\$? | \\begin\{[a-zA-Z]+\*?\} | \\[^\n]"
    r"| <!-- | (?i:<(?:pre|code|script|style)(?=[\s>]))",
    re.VERBOSE,
)
_FENCE = re.compile(r"(?P<margin>[> \t]*)(?P<item>(?:[-*+]|\d+\.) +)?(?P<fence>`{3,}(?!.*`)|~{3,})")
_STATEMENT = re.compile(r"[> \t]*(?=\{%|\{#\s)")
_RAW_BLOCK = re.compile(rf" {{0,3}}<({'|'.join(BLOCK_LEVEL_ELEMENTS)})(?=[\s>])(?![^>]*\smarkdown\b)", re.I)
_IN_DOLLARS = re.compile(r"\\.|\{[{%]|[$`]", re.DOTALL)
_BLANK = r"\n[> \t]*(?:\n|$)"
_BREAK = _BLANK + r"|\n(?:#|[> \t]*(?:```|~~~|!!! |\|))"
_ITEM_BREAK = _BREAK + r"|\n[> \t]*(?:[-*+]|\d+\.) "


@dataclass(frozen=True)
class Span:
    kind: Kind
    start: int
    end: int


@dataclass(frozen=True)
class Line:
    """A line outside blocks of code."""

    start: int
    end: int
    content: str  # without the marks and indentation of the lists, quotations and boxes around it


def scan(text: str) -> list[Span]:
    """The spans in order. `html` is a comment, or an element that Markdown leaves alone."""
    return list(_Scanner(text).spans())


def scan_with_lines(text: str) -> tuple[list[Span], list[Line]]:
    scanner = _Scanner(text)
    return list(scanner.spans()), scanner.lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks = Blocks()
        self.lines: list[Line] = []
        self.raw_until = 0  # in a block of HTML, indented lines are not code
        self.live = False  # between {% live %} and {% endlive %}, nothing hides a tag
        self._found: dict[str, re.Match[str] | None] = {}
        self._unclosed: dict[str, int] = {}

    def spans(self) -> Iterator[Span]:
        position = 0
        while position < len(self.text):
            end = self._line_end(position)
            if code_end := self._code_block(position, end):
                yield Span("code", position, code_end)
                position = code_end + 1
            else:
                _, content = split_margin(self.text[position:end])
                self.lines.append(Line(position, end, content))
                position = yield from self._line(position)

    def _line_end(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def _next(self, pattern: str, position: int) -> re.Match[str] | None:
        """The next match. It is remembered, so that many openers without a closer cost one search."""
        last = self._found.get(pattern)
        if pattern not in self._found or (last and last.start() < position):
            self._found[pattern] = re.compile(pattern).search(self.text, position)
        return self._found[pattern]

    def _limit(self, pattern: str, position: int) -> int:
        return found.start() if (found := self._next(pattern, position)) else len(self.text)

    def _code_block(self, start: int, end: int) -> int | None:
        """Where the block of code ends that starts with this line, if one does."""
        line, indented = self.text[start:end], False
        if start >= self.raw_until:
            indented = self.blocks.is_code(line, statement=self._is_statement(start))
            if not indented and (element := _RAW_BLOCK.match(line)):
                self.raw_until = self._element_end(element[1], start)
                self.blocks.end_paragraph()
        if self.live:
            return None
        fence = _FENCE.match(line)
        if fence and (fence_end := self._fence_end(fence, end)):
            return fence_end
        return end if indented else None

    def _is_statement(self, start: int) -> bool:
        """Whether the line starts with a statement or comment that no text follows."""
        opening = _STATEMENT.match(self.text, start)
        end = tag_end(self.text, opening.end()) if opening else None
        if end is None:
            return False
        rest_of_line = self.text[end : self._line_end(end)].strip()
        return rest_of_line[:2] in ("", "{%", "{#")

    def _element_end(self, name: str, start: int) -> int:
        depth = 0
        for tag in re.compile(rf"<(/?){name}(?=[\s>])", re.I).finditer(self.text, start):
            depth += -1 if tag[1] else 1
            if depth == 0 or name.lower() == "hr":
                return tag.end()
        return len(self.text)

    def _fence_end(self, opening: re.Match[str], position: int) -> int | None:
        """As in SuperFences: the same fence at the same indentation, and no line between further left."""
        if position < self._unclosed.get(opening[0], 0):
            return None
        margin = len(opening["margin"].expandtabs(4))
        while position < len(self.text):
            start, position = position + 1, self._line_end(position + 1)
            line = self.text[start:position].expandtabs(4).rstrip()
            if (line.lstrip("> ") if opening["item"] else line[margin:]) == opening["fence"]:
                return position
            if line[:margin].strip("> "):
                break
        self._unclosed[opening[0]] = position
        return None

    def _line(self, position: int) -> Generator[Span, None, int]:
        """The spans that open on one line. Gives the start of the line after the last of them."""
        margin = self._limit(r"[^> \t]", position)
        while (opener := _OPENER.search(self.text, position)) and opener[0] != "\n":
            is_brace = opener[0].startswith("{")
            span = self._tag(opener) if is_brace else self._verbatim(opener, opener.start() == margin)
            if span:
                yield span
                position = span.end
            else:  # a tag may start at the next brace
                position = opener.start() + 1 if is_brace else opener.end()
        return opener.end() if opener else len(self.text)

    def _tag(self, opener: re.Match[str]) -> Span | None:
        start = opener.start()
        if self.text.startswith(("{{{", "{{%"), start):  # a brace of the text, as in x^{{{ n }}}
            return None
        if not (end := tag_end(self.text, start)):
            if self.live or opener[0] == "{#":
                return None
            return Span("broken", start, broken_tag_end(self.text, start))
        word = keyword(self.text[start:end])
        if word == "raw" and (closer := self._next(r"\{%[-+]?\s*endraw\s*[-+]?%\}", end)):
            end = closer.end()
        self.live = word == "live" or (self.live and word != "endlive")
        return Span("tag", start, end)

    def _verbatim(self, opener: re.Match[str], starts_line: bool) -> Span | None:
        """The code, maths or HTML that opens here, in which braces are no tags."""
        mark, (start, after) = opener[0], opener.span()
        kind = _KIND_BY_FIRST_SIGN.get(mark[0], "maths")
        if self.live:
            end = None
        elif kind == "code":
            end = self._code_end(len(mark), after)
        elif kind == "html":
            closer = "-->" if mark == "<!--" else rf"(?i)</{mark[1:]}\s*>"
            end = self._closed(closer, after, _BLANK if mark == "<code" else r"\Z")
        else:
            end = self._maths_end(mark, after, starts_line)
        return Span(kind, start, end) if end else None

    def _closed(self, closer: str, position: int, limit: str) -> int | None:
        found = self._next(closer, position)
        return found.end() if found and found.start() < self._limit(limit, position) else None

    def _break(self) -> str:
        return _ITEM_BREAK if self.blocks.in_list else _BREAK

    def _code_end(self, ticks: int, position: int) -> int | None:
        """Python-Markdown lets a shorter run close the span if no run of its own length does."""
        limit = _BLANK if ticks >= 3 else self._break()
        for length in range(min(ticks, 20), 0, -1):
            if end := self._closed(rf"(?<!`)`{{{length}}}(?!`)", position, limit):
                return end
        return None

    def _maths_end(self, mark: str, position: int, starts_line: bool) -> int | None:
        if mark == "$":
            return self._dollar_end(position)
        if mark == "$$":
            return self._closed(r"\$\$", position, _BLANK)
        if mark == r"\(":
            return self._closed(r"\\\)", position, self._break())
        if mark == r"\[" and starts_line:  # elsewhere it is an escaped bracket
            return self._closed(r"(?m)\\\][ \t]*$", position, _BLANK)
        if mark.startswith(r"\begin"):
            return self._closed(re.escape(mark.replace("begin", "end", 1)), position, _BLANK)
        return None

    def _dollar_end(self, start: int) -> int | None:
        """Pandoc's rule tells maths from amounts: no space just inside the signs, no figure after them.

        Nor is a unit maths, as in ($) or $/kg, or anything with a claim in it.
        """
        text, position, limit = self.text, start, self._limit(self._break(), start)
        while found := _IN_DOLLARS.search(text, position, limit):
            position = found.end()
            if found[0] in ("{{", "{%"):
                position = tag_end(text, found.start()) or found.start() + 1
                if keyword(text[found.start() : position]) == "claim":
                    return None
            elif found[0] in "$`":
                first, last = text[start], text[found.start() - 1]
                spaced, unit = first.isspace() or last.isspace(), first in ")/" or last == "("
                amount = text[position : position + 1].isdigit() or text.startswith("{{", position)
                return None if found[0] == "`" or spaced or unit or amount else position
        return None
