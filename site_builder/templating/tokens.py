"""Stand-ins for what a page prints, until it is known where each has landed.

They are made of Unicode's noncharacters, which no document holds, and which Markdown takes for a word and a
heading's id leaves out.
"""

import math
import re
from dataclasses import dataclass

from site_builder.data.recording import Recording
from site_builder.templating.ids import Place as Place
from site_builder.templating.page import Html

HANG, UNHANG = "\ufde0", "\ufde1"  # around lines that are to be indented like the line where they start
DOLLAR = "\ufde2"  # a dollar sign just before a value
TOKEN = re.compile("\ufdda[\ufdd0-\ufdd9]+\ufddb")

_DIGITS = "".join(map(chr, range(0xFDD0, 0xFDDA)))
_ENCODE, _DECODE = str.maketrans("0123456789", _DIGITS), str.maketrans(_DIGITS, "0123456789", "\ufdda\ufddb")
_MARKS = str.maketrans({HANG: None, UNHANG: None, DOLLAR: "$"})


@dataclass(frozen=True)
class Value:
    """A number or a text, printed by the tag at `place`."""

    text: str
    value: object = None
    label: str = ""
    place: Place = ("", 0)
    for_programs: str | None = None  # a number with a point and no separators, whatever the language
    outdated: tuple[Recording, ...] = ()  # the records behind a text that no longer hold

    @property
    def is_nan(self) -> bool:
        return isinstance(self.value, float) and math.isnan(self.value)


class Tokens:
    def __init__(self) -> None:
        self._pieces: list[Value | Html] = []

    def add(self, piece: Value | Html) -> str:
        self._pieces.append(piece)
        return f"\ufdda{str(len(self._pieces) - 1).translate(_ENCODE)}\ufddb"

    def __setitem__(self, token: str, piece: Value | Html) -> None:
        self._pieces[int(token.translate(_DECODE))] = piece

    def __getitem__(self, token: str) -> Value | Html:
        index = int(token.translate(_DECODE))
        return self._pieces[index] if index < len(self._pieces) else Value("")

    def plain(self, text: str) -> str:
        return without_marks(TOKEN.sub(lambda token: self[token[0]].text, text))


def without_marks(text: str) -> str:
    return text.translate(_MARKS)
