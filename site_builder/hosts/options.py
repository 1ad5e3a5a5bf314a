"""What an author can set under `live-lab:`. Every host checks it here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

lazy from pathspec import GitIgnoreSpec

from site_builder.errors import LabError, suggest

MOST_WORKERS = 1024
LONGEST_TIMEOUT = 1_000_000  # seconds; the timers of Windows hold little more

Rule = tuple[str, Callable[[Any], bool]]


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) and each.strip() for each in value)


FOLDER: Rule = ("the path of a folder", lambda v: isinstance(v, str) and bool(v.strip()) and "\0" not in v)
FLAG: Rule = ("true or false", lambda v: isinstance(v, bool))
PATTERNS: Rule = (
    "a list of patterns, such as [drafts/, api/*.md]",
    lambda v: isinstance(v, str) or (isinstance(v, list) and all(isinstance(each, str) for each in v)),
)
RULES: dict[str, Rule] = {
    "lab_dir": FOLDER,
    "cache_dir": FOLDER,
    "workers": (
        f"a whole number from 1 to {MOST_WORKERS}",
        lambda v: type(v) is int and 1 <= v <= MOST_WORKERS,
    ),
    "timeout": (
        f"a number of seconds above 0 and at most {LONGEST_TIMEOUT:,}",
        lambda v: type(v) in (int, float) and 0 < v <= LONGEST_TIMEOUT,
    ),
    "include": PATTERNS,
    "exclude": PATTERNS,
    "scheduler": ("the address of a Dask scheduler", lambda v: isinstance(v, str)),
    "frozen": FLAG,
    "record_dir": FOLDER,
    "outdated_records": ("fail or mark", lambda v: v in ("fail", "mark")),
    "ignore_hosts": ('a list of hosts, such as [huggingface.co, "*.wandb.ai"]', _is_list_of_text),
    "ignore_files": ('a list of paths or patterns, such as [mlruns/, "*.log"]', _is_list_of_text),
    "maths": FLAG,
    "colors": (
        "`series: colour` lines",
        lambda v: isinstance(v, dict) and all(isinstance(each, str) for each in v.values()),
    ),
}


@dataclass(frozen=True)
class PluginOptions:
    lab_dir: str = "lab"
    cache_dir: str = ".cache/live-lab"
    workers: int | None = None
    timeout: float | None = None
    include: tuple[str, ...] = ("*",)
    exclude: tuple[str, ...] = ()
    scheduler: str | None = None
    frozen: bool = False
    record_dir: str | None = None  # "results" in the lab by default
    outdated_records: str = "fail"
    ignore_hosts: Sequence[str] = ()
    ignore_files: Sequence[str] = ()
    maths: bool = False
    colors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, given: object) -> PluginOptions:
        """An empty value, as `!ENV` gives for a variable that is not set, stands for the default."""
        if not isinstance(given, dict):
            raise LabError(f"The options of live-lab must be `name: value` lines, not {given!r}.")
        values = {name: value for name, value in given.items() if name != "enabled"}  # MkDocs' own switch
        if faults := [fault for name, value in values.items() if (fault := _fault(name, value))]:
            raise LabError("\n".join(faults))
        for name in ("include", "exclude"):
            if (patterns := values.get(name)) is not None:
                values[name] = tuple(patterns.splitlines() if isinstance(patterns, str) else patterns)
                _matcher(values[name])
        values["colors"] = {str(series): color for series, color in (values.get("colors") or {}).items()}
        return cls(**{name: value for name, value in values.items() if value is not None})

    def selects(self, path: str) -> bool:
        """Whether the page at this path in the docs folder is ours to render."""
        included, excluded = self._matchers
        return included(path) and not excluded(path)

    @cached_property
    def _matchers(self) -> tuple[Callable[[str], bool], Callable[[str], bool]]:
        return _matcher(self.include), _matcher(self.exclude)


def _fault(name: object, value: object) -> str | None:
    if name not in RULES:
        return f"live-lab has no option {name!r}.{suggest(str(name), RULES)}"
    wanted, accepts = RULES[str(name)]
    return None if value is None or accepts(value) else f"The option {name} must be {wanted}, not {value!r}."


def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Patterns work as in .gitignore, and so as in MkDocs' `exclude_docs`."""
    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise LabError(f"The options include and exclude take patterns as in .gitignore. {error}") from None
