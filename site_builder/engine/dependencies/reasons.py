"""Says in words why a stored result no longer holds."""

from collections.abc import Sequence

from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.kinds import KINDS

SHOWN = 3
GUESSED = Dependency("guessed")  # stands for a trace of format 1 that guessed which files were read
NAMES_CODE = (On.BODY, On.NAME, On.DECLARED, On.STEP)


def explain(changes: Sequence[Dependency]) -> str:
    """Functions come first: they say the most."""
    order = sorted(changes, key=lambda each: (each.kind not in (On.BODY, On.NAME), each))
    sentences = list(dict.fromkeys(map(_sentence, order)))
    more = f", and {len(sentences) - SHOWN} more" if len(sentences) > SHOWN else ""
    return ", ".join(sentences[:SHOWN]) + more


def announce(subject: str, count: int, reason: str, dry: bool) -> str:
    """An empty reason means that nothing is stored yet."""
    verb = "would run" if dry else "run" if count > 1 else "runs"
    return f"{subject} {verb} again: {reason}" if reason else f"{subject} {verb} for the first time"


def _sentence(change: Dependency) -> str:
    kind, subject = change
    if change == GUESSED:
        return "an earlier release only guessed which files it read (`live-lab keep` can carry it over)"
    if change == Dependency(On.ENV, "*"):
        return "the environment changed"
    if kind not in KINDS:
        return f"it rests on a {kind!r}, which this release cannot check"
    if kind in NAMES_CODE:
        subject = subject.split()[0].replace(":", ".").partition("@")[0]
    elif kind in (On.OTHERS, On.PRODUCT):
        subject = subject.partition("|")[2]
    elif kind == On.HOST:
        subject = subject.split()[0]
    return KINDS[kind].wording.format(subject)
