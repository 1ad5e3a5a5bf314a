"""From a page's Markdown to Jinja source with the same line numbers."""

from dataclasses import dataclass, replace

from site_builder.templating.language.scanner import scan
from site_builder.templating.language.tags import keyword
from site_builder.templating.tokens import DOLLAR

BRACE = "\ufdef"  # stands for "{" in the text between tags while Jinja parses


@dataclass(frozen=True)
class Tag:
    text: str
    line: int
    broken: bool = False  # never closed, or holding what no expression can
    hangs: bool = False  # its output may be several lines, which are indented like the line it stands on

    @property
    def keyword(self) -> str:
        return keyword(self.text)


Part = str | Tag


def split(text: str, first_line: int = 1) -> list[Part]:
    """The text and the tags in turn. A line of statements leaves no line, so a loop makes one table."""
    lines: list[list[Part]] = [[]]
    position, number = 0, first_line
    for span in scan(text):
        if span.kind in ("tag", "broken"):
            number += _add_text(lines, text[position : span.start], text.startswith("{{", span.start))
            lines[-1].append(Tag(text[span.start : span.end], number, span.kind == "broken"))
            number += text.count("\n", span.start, span.end)
            position = span.end
    _add_text(lines, text[position:], False)
    return [part for line in lines for part in _trimmed(line)]


def source(parts: list[Part]) -> str:
    return "".join(part.text if isinstance(part, Tag) else part for part in parts)


def _add_text(lines: list[list[Part]], text: str, before_value: bool) -> int:
    """Appends text to the lines, with its braces hidden from Jinja. Gives how many lines it ended."""
    if before_value and text.endswith("$") and not text.endswith("\\$"):
        text = text[:-1] + DOLLAR
    *ended, last = text.replace("{", BRACE).split("\n")
    for line in ended:
        lines[-1].append(line + "\n")
        lines.append([])
    lines[-1].append(last)
    return len(ended)


def _trimmed(line: list[Part]) -> list[Part]:
    """Drops the margin and the line break around statements, and marks the tags that give several lines."""
    tags = [part for part in line if isinstance(part, Tag)]
    words = {tag.keyword for tag in tags}
    if "include" in words or {"block", "endblock"} <= words:
        return [replace(part, hangs=True) if isinstance(part, Tag) else part for part in line]
    if not tags or words & {"{{", "raw"} or not _has_only_margin(line):
        return line
    ends_line = str(line[-1]).endswith("\n")
    return [*tags, "{#\n#}" if ends_line else ""]  # in a comment, the break still counts for line numbers


def _has_only_margin(line: list[Part]) -> bool:
    margin, *rest = (part for part in line if isinstance(part, str))
    return not margin.strip("> \t") and not "".join(rest).strip()
