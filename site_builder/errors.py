"""The one kind of error that authors see."""

from collections.abc import Iterable
from difflib import get_close_matches


class LabError(Exception):
    """Something that the author can mend. The message says where, what, and what to do next."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the near names, or a few of the known ones, with a space before it."""
    names = sorted(set(known))
    if near := get_close_matches(name, names):
        return f" Did you mean {' or '.join(map(repr, near))}?"
    return f" Known: {', '.join(names[:12])}{', …' if len(names) > 12 else ''}." if names else ""
