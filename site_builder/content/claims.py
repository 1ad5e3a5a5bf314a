"""A claim's check: the values that it compared, and the mark or the error that shows them."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from site_builder.content.basis import (
    ReadLog,
    Source,
    is_outdated,
    recording_lines,
    recordings_of,
    rows_lines,
)
from site_builder.content.digits import show
from site_builder.content.numbers import Formatted, bare, is_quantity, not_a_number, trail_of
from site_builder.data.kinds import is_number
from site_builder.data.results import Results
from site_builder.errors import LabError

_OPERATORS: dict[str, tuple[str, Any]] = {  # by Jinja's names
    "eq": ("==", operator.eq),
    "ne": ("!=", operator.ne),
    "gt": (">", operator.gt),
    "gteq": (">=", operator.ge),
    "lt": ("<", operator.lt),
    "lteq": ("<=", operator.le),
    "in": ("in", lambda item, items: item in items),
    "notin": ("not in", lambda item, items: item not in items),
}


@dataclass(frozen=True)
class Claim:
    """The mark after a sentence whose check holds, or cannot be made on an outdated record."""

    evidence: tuple[str, ...]  # the check as written, what it compared, and what that rests on
    is_checked: bool = True


class Evidence:
    """What one check read and compared, as lines of text."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self.basis: set[Source] = set()
        self.has_untraced = False  # whether it read a variable that cannot tell where it came from
        self.comparisons: list[str] = []
        self.values: dict[str, str] = {}

    def witness(self, value: Any, name: str) -> Any:
        self.has_untraced |= bool(name) and isinstance(value, bool | Mapping)
        if isinstance(value, Mapping):
            self.basis.update(source for each in value.values() for source in trail_of(each).basis)
        for each in value if isinstance(value, list | tuple) else [value]:
            self.basis.update(trail_of(each).basis)
            if isinstance(each, float) and math.isnan(each):
                raise LabError(f"This claim cannot be checked. {not_a_number(each, name or 'A value')}")
        trail = trail_of(value)
        label = "" if trail.calculated else trail.origins[0].label
        if (is_quantity(value) or isinstance(value, bool)) and (name or label):
            self.values.setdefault(label or name, " = ".join(filter(None, (name, label, self._text(value)))))
        elif name and isinstance(value, list | tuple) and value and all(map(is_number, value)):
            self.values.setdefault(name, f"{name} = {self._text(value)}")
        return value

    def compare(self, operands: list[Any], operators: list[str]) -> bool:
        if any(isinstance(each, Formatted) for each in operands) and not {"eq", "ne"} >= set(operators):
            raise LabError("This claim compares the text that fmt gives. Compare the numbers themselves.")
        pairs = list(pairwise(self.witness(each, "") for each in operands))
        holds = all(_OPERATORS[name][1](*pair) for name, pair in zip(operators, pairs, strict=True))
        alike = any(left != right and self._text(left) == self._text(right) for left, right in pairs)
        first, *others = (repr(bare(each)) if alike else self._text(each) for each in operands)
        rest = (f"{_OPERATORS[name][0]} {text}" for name, text in zip(operators, others, strict=True))
        self.comparisons.append(" ".join([first, *rest]) + ("" if holds else " is false"))
        return holds

    def _text(self, value: object) -> str:
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self._text, value[:12]))}{', …' if len(value) > 12 else ''}]"
        if isinstance(value, str | Mapping | None):
            return f"{value!r:.200}"
        return show(value, None, self.language)[:200]


def checked(
    sentence: str, check: str, compute: Callable[[], object], evidence: Evidence, log: ReadLog
) -> Claim:
    """Makes the check, and raises if it is false. `compute` tells `evidence` what it reads and compares."""
    with log.watching() as read:
        outcome = compute()
    basis = evidence.basis | read
    sources = [*rows_lines(basis), *recording_lines(recordings_of(basis))]
    if is_outdated(basis):
        return Claim((check, *sources), is_checked=False)
    if log.outdated and (evidence.has_untraced or not basis):  # nothing shows that it does not rest on those
        return Claim((check, *recording_lines(log.outdated)), is_checked=False)
    if (callable(outcome) and bool(outcome)) or isinstance(outcome, Iterator | Results):
        raise LabError(f"The check {check} is always true. Compare values, or end it with | list.")
    if isinstance(outcome, str):
        raise LabError(
            f"The check {check} is a text, and so checks nothing. Write a comparison, without quotes."
        )
    lines = [check, *evidence.comparisons, *evidence.values.values(), *sources]
    if not outcome:
        raise LabError("\n    ".join([f'This claim is false: "{" ".join(sentence.split())}"', *lines]))
    return Claim(tuple(lines))
