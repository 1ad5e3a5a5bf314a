"""Turns a worker's report into a trace, and keeps this build's view of everything that traces name."""

import os
import posixpath
from dataclasses import dataclass

from site_builder.engine.dependencies import guesses
from site_builder.engine.dependencies.surroundings import CLOCK_TICK, FILE_KINDS, Surroundings
from site_builder.engine.settings import Settings
from site_builder.engine.tasks import UNSURE, Outcome, Report, Task, Trace
from site_builder.errors import LabError
from site_builder.sources.digests import signature
from site_builder.sources.fingerprints import current
from site_builder.sources.fingerprints.reach import Reach, Usage, reach
from site_builder.sources.libraries import PYTHON
from site_builder.sources.snapshot import relative

# What can be known without running anything.
KINDS = (*current.KINDS, *FILE_KINDS, "python", "import", "package", "env", "location")


@dataclass(frozen=True)
class Finished:
    value: str
    trace: Trace
    loaded: list[str]  # project modules, in order
    ran: frozenset[str]
    spoils_worker: bool


class Traces:
    def __init__(self, settings: Settings, code: current.Fingerprints, surroundings: Surroundings) -> None:
        self.settings, self.snapshot, self.fingerprints, self.surroundings = (
            settings,
            code.snapshot,
            code,
            surroundings,
        )
        self.mixes_versions = False  # results of this build may rest on two versions of one file
        self._saved_under_us = False
        self._view: Trace = {}
        self._outputs: set[str] = set()  # what tasks write, and the folders around it
        self._reaches: dict[Usage, tuple[Reach, Trace]] = {}

    def current(self, name: str) -> str | None:
        """The digest of a "kind subject" when this build first looked."""
        if name not in self._view:
            self._view[name] = self._look(name)
        return self._view[name]

    def outdated(self) -> bool:
        watched = ((n, found) for n, found in list(self._view.items()) if self._is_input_file(n))
        return self._saved_under_us or any(self._look(name) != found for name, found in watched)

    def finish(self, outcome: Outcome, started: int) -> Finished:
        report = outcome.report
        has_children = report.child_environment is not None
        ran = frozenset(report.ran)
        usage = Usage(
            tuple(report.modules), ran, frozenset(report.fetched), tuple(report.scripts), has_children
        )
        if usage not in self._reaches:
            found = reach(usage, self.fingerprints)
            self._reaches[usage] = found, {name: self.current(name) for name in map(" ".join, found.code)}
        found, code = self._reaches[usage]
        self._note_outputs(report)
        trace = code | self._seen(report)
        if "st_size" in found.attributes:
            for name in guesses.sizes(report, self.settings.root):
                trace = self._portable(name, self.current(name)) | trace
        if guesses.is_opaque(report, found):
            trace = self._unseen(report, found, started) | trace
        loaded = [name for name, has_loaded in report.modules.items() if has_loaded]
        return Finished(outcome.value, trace, loaded, ran, report.spoiled or guesses.changes_libraries(found))

    def require_same_world(self, task: Task, report: Report) -> None:
        """A result from another machine counts only if that machine had what this one has."""
        self._note_outputs(report)
        for name, theirs in report.seen.items():
            kind, _, subject = name.partition(" ")
            if kind not in KINDS or subject in self._outputs or theirs == (ours := self._look(name)):
                continue
            if kind in ("python", "import", "package"):
                problem = f"has {theirs or f'no {subject}'} where this machine has {ours or f'no {subject}'}"
                raise LabError(f"A Dask worker {problem}. Install the same versions on both.")
            what = "the whole environment" if name == "env *" else subject
            raise LabError(
                f"{task.label} uses {what}, which is not the same on the Dask worker. "
                "Workers are sent the project's folder, less its hidden files, and variables read by name."
            )

    def _look(self, name: str) -> str | None:
        kind, _, subject = name.partition(" ")
        if kind in current.KINDS:
            return self.fingerprints.get(kind, subject)
        if kind == "import":
            return self.snapshot.version(subject)
        return PYTHON if kind == "python" else self.surroundings.get(kind, subject)

    def _is_input_file(self, name: str) -> bool:
        kind, _, subject = name.partition(" ")
        return kind in FILE_KINDS and subject not in self._outputs

    def _note_outputs(self, report: Report) -> None:
        for subject in report.wrote:
            self._outputs |= {subject, posixpath.dirname(subject) or "."}

    def _seen(self, report: Report) -> Trace:
        trace: Trace = {}
        for name, found in report.seen.items():
            if self._is_input_file(name) and found != self.current(name):
                self.mixes_versions = self._saved_under_us = True
            trace |= self._portable(name, found)
        return trace

    def _portable(self, name: str, found: str | None) -> Trace:
        """No absolute path is stored. A path from the root means the same only while the root stays put."""
        kind, _, subject = name.partition(" ")
        if kind not in FILE_KINDS or not os.path.isabs(subject):
            return {name: found}
        if os.path.splitdrive(subject)[0] != self.settings.root.drive:
            return {"location ": UNSURE}
        return {
            f"{kind} {relative(subject, self.settings.root)}": found,
            "location ": self.current("location "),
        }

    def _unseen(self, report: Report, found: Reach, started: int) -> Trace:
        strings = found.strings | report.given
        trace: Trace = {}
        for name in guesses.files(report, strings, self.surroundings, self.settings):
            kind, _, subject = name.partition(" ")
            if kind == "file" and subject in report.wrote:
                continue
            mark = signature(self.settings.root / subject) if kind == "file" else None
            was_saved, now = bool(mark and mark.ctime > started - CLOCK_TICK), self._look(name)
            tears = subject not in self._outputs and (was_saved or now != self.current(name))
            if tears:
                self.mixes_versions = True
                self._outputs.add(subject)  # for all we know the task wrote it: a watcher must not loop on it
            trace |= self._portable(name, UNSURE if was_saved or tears else now)
        if report.child_environment is not None:
            libraries = {name.partition(".")[0] for name in found.imports}
            trace |= {f"import {name}": self.current(f"import {name}") for name in libraries}
            trace |= {
                f"env {name}": report.child_environment.get(name) for name in guesses.variables(strings)
            }
            if self.snapshot.outdated():  # a child imports from the disk, not from the snapshot
                self.mixes_versions, trace["location "] = True, UNSURE
        return trace
