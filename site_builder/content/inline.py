"""What stands inside a sentence: a number, and a piece of code."""

from dataclasses import dataclass

from site_builder.sources.definitions import Definition


@dataclass(frozen=True)
class Number:
    """A number as a page prints it."""

    text: str  # its digits
    value: object
    provenance: str = ""  # lines that tell the reader where it came from
    is_outdated: bool = False  # it rests on a record that no longer holds
    lacks_trials: bool = False  # some of the trials behind it failed


@dataclass(frozen=True)
class Code:
    """A name or a fragment of code. With a target, it links to the listing of that definition."""

    text: str
    target: Definition | None = None
