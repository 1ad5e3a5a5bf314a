"""The one interface through which pages reach results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from site_builder.data.experiments import Experiment
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.sources.memo import Memo
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot


@dataclass(frozen=True)
class Bundle:
    """What an experiment's trials were seen to use, for running them in a reader's browser."""

    function: str  # dotted
    modules: dict[str, Module]
    files: dict[str, Path]  # by path from the project's root
    steps: dict[str, Path]  # pickles, by `step_key`
    packages: list[str]  # import names


class Provider(Protocol):
    """Supplies the results of one snapshot of the code.

    No method waits. Each gives its answer, raises `Pending` while that is being computed, or raises
    `LabError` if it cannot be.
    """

    snapshot: Snapshot  # the code that the results came from, and that listings show
    memo: Memo

    def experiment(self, name: str) -> Experiment: ...

    def results(self, name: str) -> Results: ...

    def constant(self, dotted: str) -> Any: ...

    def call(self, dotted: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any: ...

    def recording(self, name: str) -> Recording | None:
        """The record behind an experiment, function or constant that was just asked for, if there is one."""

    def bundle(self, name: str) -> Bundle | None:
        """None for a record whose data or steps' values are not at hand."""
