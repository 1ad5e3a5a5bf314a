"""A listing: the lines of a definition that a page shows, picked by their text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from site_builder.errors import LabError
from site_builder.sources.definitions import Definition

Fragments = str | Sequence[str]


@dataclass(frozen=True)
class Listing:
    definition: Definition
    lines: tuple[int, ...]  # the numbers, in the file, of those that are shown
    marked: frozenset[int]
    anchor: str
    url: str | None  # of these lines in the repository


def lines_holding(definition: Definition, fragments: Fragments, among: Sequence[int]) -> list[int]:
    """The lines, among those given, that hold any of the fragments. Each fragment must be there."""
    file_lines = definition.module.text.split("\n")
    text = "\n".join(file_lines[number - 1] for number in among)
    numbers: set[int] = set()
    for fragment in fragments if isinstance(fragments, list | tuple) else [fragments]:
        matches = list(_pattern(fragment).finditer(text))
        if not matches:
            raise _not_found(definition, str(fragment), text)
        for match in matches:
            first = text.count("\n", 0, match.start())
            last = first + match[0].count("\n")
            numbers.update(among[first : last + 1])
    return sorted(numbers)


def _pattern(fragment: object) -> re.Pattern[str]:
    """Matches a fragment by whole words, whatever its white space: `T=1` is not in `T=16` or in `T=1.5`."""
    if not isinstance(fragment, str) or not fragment.strip():
        raise LabError(f"Give a fragment of the code in quotes, not {fragment!r}.")
    characters = "".join(fragment.split())
    before = r"(?<!\w)" if re.match(r"\w", characters[0]) else ""
    after = r"(?!\w|\.\d)" if re.match(r"\w", characters[-1]) else ""
    return re.compile(before + r"\s*".join(map(re.escape, characters)) + after)


def _not_found(definition: Definition, fragment: str, text: str) -> LabError:
    lines = [line.strip() for line in text.split("\n")]
    near = get_close_matches(fragment, lines, n=1, cutoff=0.3)
    advice = f" The nearest line is: {near[0]}" if near else ""
    return LabError(f"{definition.dotted} ({definition.module.path}) does not hold `{fragment}`.{advice}")
