"""How much room a label takes. Widths are estimates for a common sans-serif, as the reader's is unknown."""

import re
import unicodedata
from typing import NamedTuple

from site_builder.renderers.layout.formulas import FORMULA, plain, runs

SIZE = 13  # of titles and legends, in pixels
SMALL = 12  # of ticks and reference lines
LINE_HEIGHT = 1.3
SCRIPT_SIZE = 0.7
WORD = re.compile(rf"(?:{FORMULA.pattern}|\S)+")


class Note(NamedTuple):
    """Lines of text at a place, which is halfway down them, and at their start, middle or end."""

    label: str
    x: float
    y: float
    anchor: str = "start"
    size: int = SIZE
    color: str = "ink"
    angle: int = 0  # anticlockwise, in degrees


def width(label: str, size: float) -> float:
    """Of the widest line."""
    return size * max(map(_line_width, label.split("\n")))


def height(label: str, size: float) -> float:
    return (label.count("\n") + 1) * size * LINE_HEIGHT


def wrapped(label: str, room: float, size: float, most_lines: int = 3) -> str:
    """The label with line breaks at spaces. What still does not fit gives way to an ellipsis."""
    lines = [line for paragraph in label.split("\n") for line in broken(paragraph, room, size)]
    lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])] if len(lines) >= most_lines else []
    return "\n".join(shortened(line, room, size) for line in lines)


def broken(line: str, room: float, size: float) -> list[str]:
    """The line in parts that fit, unless a single word is too long."""
    if width(line, size) <= room:
        return [line]
    lines: list[str] = []
    for word in WORD.finditer(line):
        if lines and width(longer := f"{lines[-1]} {word[0]}", size) <= room:
            lines[-1] = longer
        else:
            lines.append(word[0])
    return lines or [""]


def shortened(line: str, room: float, size: float) -> str:
    """The line without its middle, if need be: names that share a start often differ at the end."""
    if width(line, size) <= room:
        return line
    text = plain(line)
    for kept in range(min(len(text) // 2, int(room / size * 2)), 0, -1):
        if width(short := f"{text[:kept]}…{text[-kept:]}", size) <= room:
            return short
    return "…"


def _line_width(line: str) -> float:
    return sum(sum(map(_letter_width, run.text)) * (SCRIPT_SIZE if run.shift else 1) for run in runs(line))


def _letter_width(letter: str) -> float:
    """In units of the font's size."""
    if unicodedata.combining(letter):
        return 0
    if letter in " \u2009\xa0\u202fijlftrI.,:;'|!()[]/-":
        return 0.32
    if letter in "mwMW%@…" or unicodedata.east_asian_width(letter) in "WF":
        return 0.95
    return 0.7 if letter.isupper() else 0.57
