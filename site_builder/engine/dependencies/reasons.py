"""Says in words why a stored result no longer holds."""

from collections.abc import Sequence

SENTENCES = {
    "effects": "what {} does on import changed",
    "list": "the files in {} changed",
    "data": "the files in {} changed",
    "env": "the environment variable {} changed",
    "import": "the package {} changed",
    "package": "the package {} changed",
    "link": "the link {} changed",
    "python": "Python's version changed",
    "location": "the project moved, and a file outside it is read",
    "declared": "a declared input of {} changed",
    "results": "the results of {} changed",
    "step": "the step {} changed",
    "loads": "its modules no longer import",
}
SHOWN = 3


def explain(changes: Sequence[str]) -> str:
    """From the "kind subject" of each thing that differs. Functions come first: they say the most."""
    order = sorted(changes, key=lambda name: (not name.startswith(("body ", "name ")), name))
    sentences = list(dict.fromkeys(map(_sentence, order)))
    more = f", and {len(sentences) - SHOWN} more" if len(sentences) > SHOWN else ""
    return ", ".join(sentences[:SHOWN]) + more


def _sentence(name: str) -> str:
    kind, _, subject = name.partition(" ")
    if name == "env *":
        return "the environment changed"
    if kind in ("body", "name", "declared", "step"):
        subject = subject.split()[0].replace(":", ".").removesuffix("@")
    return SENTENCES.get(kind, "{} changed").format(subject)


def announce(subject: str, count: int, reason: str, dry: bool) -> str:
    """An empty reason means that nothing is stored yet."""
    verb = "would run" if dry else "run" if count > 1 else "runs"
    return f"{subject} {verb} again: {reason}" if reason else f"{subject} {verb} for the first time"
