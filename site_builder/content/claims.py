"""A claim's check: the values that it compared, and the mark or the error that shows them."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from site_builder.content.digits import show
from site_builder.content.numbers import Formatted, Measure, bare, not_a_number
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
    """A check that holds. It is shown as a mark after its sentence."""

    evidence: tuple[str, ...]  # the check as written, then what it compared


class Evidence:
    """What one check read and compared, as lines of text."""

    def __init__(self) -> None:
        self.comparisons: list[str] = []
        self.values: dict[str, str] = {}

    def witness(self, value: Any, name: str) -> Any:
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, float) and math.isnan(each):
                raise LabError(f"This claim cannot be checked. {not_a_number(each, name or 'A value')}")
        label = value.origins[0].label if isinstance(value, Measure) and not value.calculated else ""
        if isinstance(value, int | float) and (name or label):
            self.values.setdefault(label or name, " = ".join(filter(None, (name, label, show(value)))))
        return value

    def compare(self, operands: list[Any], operators: list[str]) -> bool:
        if any(isinstance(each, Formatted) for each in operands) and not {"eq", "ne"} >= set(operators):
            raise LabError("This claim compares the text that fmt gives. Compare the numbers themselves.")
        pairs = list(pairwise(self.witness(each, "") for each in operands))
        holds = all(_OPERATORS[name][1](*pair) for name, pair in zip(operators, pairs, strict=True))
        alike = any(left != right and _text(left) == _text(right) for left, right in pairs)
        first, *others = (repr(bare(each)) if alike else _text(each) for each in operands)
        rest = (f"{_OPERATORS[name][0]} {text}" for name, text in zip(operators, others, strict=True))
        self.comparisons.append(" ".join([first, *rest]) + ("" if holds else " is false"))
        return holds


def mark(sentence: str, check: str, outcome: object, evidence: Evidence) -> Claim:
    """The sign after a sentence whose check holds."""
    if (callable(outcome) and bool(outcome)) or isinstance(outcome, Iterator | Results):
        raise LabError(f"The check {check} is always true. Compare values, or end it with | list.")
    if isinstance(outcome, str):
        raise LabError(
            f"The check {check} is a text, and so checks nothing. Write a comparison, without quotes."
        )
    lines = [check, *evidence.comparisons, *evidence.values.values()]
    if not outcome:
        raise LabError("\n    ".join([f'This claim is false: "{" ".join(sentence.split())}"', *lines]))
    return Claim(tuple(lines))


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value[:12]))}{', …' if len(value) > 12 else ''}]"
    return show(value) if isinstance(value, int | float) else f"{value!r:.200}"
