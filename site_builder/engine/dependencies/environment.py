"""Environment variables as a result depends on them: by name, by prefix, or by the words of the code."""

import re
from collections.abc import Iterable, Mapping

from site_builder.sources.digests import digest, short_hash

THREAD_VARIABLES = (
    *(f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")),
    "VECLIB_MAXIMUM_THREADS",
)
PORTABLE = "LIVE_LAB_PORTABLE"  # makes Linux run and watch tasks as macOS and Windows do
# The build sets these for its workers, so they say nothing about the author's environment.
OWN_VARIABLES = (*THREAD_VARIABLES, "PYTHONHASHSEED", "NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE", PORTABLE)
DEVICES = "CUDA_VISIBLE_DEVICES"
# These describe a login, a terminal or a job. They count only where the project's own code reads them.
SESSION = re.compile(
    r"""HOME|USERPROFILE|(LOCAL)?APPDATA|PATH|PATHEXT|(OLD)?PWD|USER(NAME)?|LOGNAME|SHELL|SHLVL|HOSTNAME|_|CI
    |TERM.*|COLUMNS|LINES|(WAYLAND_)?DISPLAY|TMP|TEMP|TMPDIR|.*COLOR.*|LANG(UAGE)?|LC_.*|.*_PROXY|VIRTUAL_ENV
    |(XDG|SSH|GITHUB|RUNNER|PYTEST|VSCODE|JPY|CONDA|DBUS)_.*|PYTHONPATH|LD_LIBRARY_PATH|(SSL_CERT|.*CA_BUNDLE).*
    |(SLURM|PBS|LSB|SGE)_.*""",
    re.VERBOSE | re.IGNORECASE,
)
CAPITALS = re.compile(r"\b[A-Z][A-Z0-9_]+\b")


class Environment:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self.variables = {name: value for name, value in variables.items() if name not in OWN_VARIABLES}

    def named(self, name: str) -> str | None:
        """The digest of one variable. A name that ends in * stands for all that start so."""
        value: object = self.variables.get(name)
        if name.endswith("*"):
            value = {key: self.variables[key] for key in self.names_of(name)} or None
        return None if value is None else digest([name, value])

    def names_of(self, name: str) -> list[str]:
        if name == "*":
            return [key for key in self.variables if not SESSION.fullmatch(key)]
        return [key for key in self.variables if key.startswith(name[:-1])] if name.endswith("*") else [name]

    def spelled(self, vocabulary: str) -> str:
        """The digest of all the variables that `spelled_names` gives."""
        return digest({name: self.variables[name] for name in self.spelled_names(vocabulary)})

    def spelled_names(self, vocabulary: str) -> list[str]:
        """The variables whose names are made of these words, as APP_EPOCHS is of app and epochs."""
        hashes = set(vocabulary.split())
        spelled = (name for name in self.variables if {short_hash(part) for part in _parts(name)} <= hashes)
        return [name for name in spelled if not SESSION.fullmatch(name) and _parts(name)]


def vocabulary_of(words: Iterable[str]) -> str:
    return " ".join(sorted({short_hash(part) for word in words for part in _parts(word)}))


def in_capitals(texts: Iterable[str]) -> set[str]:
    """The variables that some texts may name. A word that ends in an underscore is taken for a prefix."""
    words = {word for text in texts for word in CAPITALS.findall(text)}
    return {f"{word}*" if word.endswith("_") else word for word in words if not SESSION.fullmatch(word)}


def _parts(name: str) -> list[str]:
    return [part for part in name.lower().split("_") if part]
