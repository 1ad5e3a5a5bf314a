"""Python-Markdown's block structure, as far as it decides whether an indented line is code.

CommonMark's rules do not serve: here a list, admonition, tab or footnote indents its content by four.
"""

import re

INDENT = "    "
QUOTE = re.compile(r" {0,3}> ?")
ITEM = re.compile(r" {0,3}(?:[-*+]|\d+\.) +")
NOTE = re.compile(r" {0,3}(?:\[\^[^\]]*\]: *|: {1,3})")  # a footnote, or a definition of a term
BOX = re.compile(r"(?:!!!|\?\?\?\+?) ?[\w\"-]|===[+!]{0,2} +\"")  # an admonition, details or a tab
RULE = re.compile(r" {0,3}([-*_])(?: {0,2}\1){2,} *$")
ONE_LINER = re.compile(r"#|[=-]+ *$|///| {0,3}\[[^\]^]+\]: *\S|<!--.*--> *$|<.* markdown(?!=.?span).*> *$")
_MARGIN_PART = re.compile(rf"(?P<kept>[> \t]+)|{ITEM.pattern}|{NOTE.pattern}")


def split_margin(line: str) -> tuple[str, str]:
    """The margin that a further line needs to stay in this line's containers, and this line's content."""
    margin, position = [], 0
    while part := _MARGIN_PART.match(line, position):
        margin.append(part["kept"] or INDENT)
        position = part.end()
    return "".join(margin), line[position:]


class Blocks:
    """Is told each line in turn, and keeps the containers that are open."""

    def __init__(self) -> None:
        self._open: list[re.Pattern[str]] = []
        self._in_paragraph = False
        self._after_statement = False

    @property
    def in_list(self) -> bool:
        return ITEM in self._open

    def is_code(self, line: str, *, statement: bool = False) -> bool:
        """A line of template statements leaves no output, so it neither opens nor closes anything."""
        depth, rest = self._enter(line.expandtabs(4))
        may_be_code = not self._after_statement
        self._after_statement = False
        if not rest.strip():
            self._in_paragraph = False
            return False
        if statement and not (may_be_code and not self._in_paragraph and rest.startswith(INDENT)):
            self._after_statement = True
            return False
        if self._in_paragraph and not self._interrupts(depth, rest):
            return False
        del self._open[depth:]
        return self._begin(rest, may_be_code)

    def end_paragraph(self) -> None:
        self._in_paragraph = False

    def _enter(self, line: str) -> tuple[int, str]:
        """How many of the open containers hold the line, and what is left of it inside them."""
        for depth, container in enumerate(self._open):
            if container is QUOTE and (mark := QUOTE.match(line)):
                line = line[mark.end() :]
            elif container is not QUOTE and line.startswith(INDENT):
                line = line[len(INDENT) :]
            else:
                return depth, line
        return len(self._open), line

    def _interrupts(self, depth: int, rest: str) -> bool:
        next_item = ITEM.match(rest) and ITEM in self._open[max(depth - 1, 0) :]
        leaves_box = self._open[depth : depth + 1] == [BOX]
        return bool(
            next_item or leaves_box or any(p.match(rest) for p in (QUOTE, NOTE, BOX, RULE, ONE_LINER))
        )

    def _begin(self, rest: str, may_be_code: bool) -> bool:
        while not RULE.match(rest) and (mark := QUOTE.match(rest) or ITEM.match(rest) or NOTE.match(rest)):
            self._open.append(mark.re)
            rest = rest[mark.end() :]
        code = may_be_code and rest.startswith(INDENT)
        if box := BOX.match(rest):
            self._open.append(BOX)
        self._in_paragraph = bool(rest.strip()) and not (
            code or box or RULE.match(rest) or ONE_LINER.match(rest)
        )
        return code
