"""Writes results to records, each with the part of its trace that holds on any machine."""

import getpass
import os
import socket
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from site_builder.data.experiments import call_text
from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace, subjects, trace_to_json
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.recording.flattening import Flattener
from site_builder.engine.recording.lasting import Lasting
from site_builder.engine.recording.provenance import versions_in
from site_builder.engine.recording.records import DESCRIPTION
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store import record
from site_builder.engine.store.cache import RECORD, ResultFile, StoredResult
from site_builder.engine.store.record import Entry, Record
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.libraries import STANDARD

OF_THE_RUN = ("day", "processor", "versions", "packages", "kept")
ID_LENGTH = 12


class RecordWriter:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self.records, self.present = scheduler, scheduler.records, scheduler.present
        self._flattener = Flattener(scheduler)

    def experiment(self, name: str, trials: Mapping[str, StoredResult] | None = None) -> Path:
        """Its description and its trials, in the order of its grid."""
        experiment = self.scheduler.experiment(name)
        trials = trials or self.scheduler.trials(name)
        results = {key: (call_text(name, point), trials[key]) for key, point in experiment.trials.items()}
        everything = {DESCRIPTION: (name, self.scheduler.description(name)), **results}
        return self._write(self.records.path(Kind.TRIAL, experiment.address), experiment.address, everything)

    def others(self, asked: Mapping[Task, StoredResult]) -> list[Path]:
        """Calls, constants and notebooks: a record for each function or file."""
        groups: dict[tuple[Kind, str], dict[str, tuple[str, StoredResult]]] = {}
        for task, result in sorted(asked.items(), key=lambda each: each[0].id):
            groups.setdefault((task.kind, task.address), {})[task.key] = task.label, result
        return [
            self._write(self.records.path(*which), which[1], results) for which, results in groups.items()
        ]

    def _write(self, path: Path, address: str, results: Mapping[str, tuple[str, StoredResult]]) -> Path:
        new = Record(address)
        far: dict[str, Trace] = {}
        known: dict[tuple[ResultFile, bool], tuple[tuple[str, ...], dict[str, Any]]] = {}
        for key, (label, result) in results.items():
            which = result.file, key == DESCRIPTION
            if which not in known:
                trace = self._flattener.flatten(result.file)
                _refuse_unsure(label, trace)
                known[which] = (
                    self._add_trace(new, far, trace, *which),
                    _about_the_trace(result.file, trace, self.present),
                )
            parts, about = known[which]
            details: dict[str, Any] = about | dict(result.details)
            run = {name: details[name] for name in OF_THE_RUN if details.get(name) and key != DESCRIPTION}
            new.runs[run_id := digest(run)[:ID_LENGTH]] = run
            new.entries[key] = Entry(label, parts, run_id, self._of_the_result(details), result.value)
        record.write(path, new)
        self.records.note_far_files(path, far)
        return path

    def _of_the_result(self, details: dict[str, Any]) -> dict[str, Any]:
        kept = {name: details[name] for name in ("seconds", "uses_others", "seeded_as") if details.get(name)}
        if failure := details.get("failure"):
            kept["failure"] = [failure[0], "" if self._is_private(failure[1]) else failure[1], failure[2]]
        return kept

    def _add_trace(
        self, new: Record, far: dict[str, Trace], trace: Trace, file: ResultFile, is_grid: bool
    ) -> tuple[str, ...]:
        """In two parts, code and data, since trials often share the one and not the other."""
        trace = trace if file.format == RECORD else Lasting(self.scheduler).of(trace, new.address, is_grid)
        code = {each: seen for each, seen in trace.items() if KINDS[each.kind].nature is Nature.CODE}
        data = {each: seen for each, seen in trace.items() if KINDS[each.kind].nature is Nature.DATA}
        private = {
            each: seen
            for each, seen in data.items()
            if self._is_far(each.subject, trace) or self._leads_far(each)
        }
        data = {each: seen for each, seen in data.items() if each not in private}
        data |= {each: seen for each, seen in trace.items() if each.kind == On.RESULTS}
        if private or (file.format == RECORD and Dependency(On.LOCATION) in trace):
            data[Dependency(On.LOCATION)] = None
        names = []
        for part in filter(None, (code, data)):
            entries = dict(sorted(trace_to_json(part).items()))
            names.append(digest(entries)[:ID_LENGTH])
            new.traces[names[-1]] = entries
        if private:
            far.setdefault(names[-1], {}).update(private)
            far[names[-1]][Dependency(On.LOCATION)] = self.present.current(Dependency(On.LOCATION))
        return tuple(names)

    def _is_far(self, path: str, trace: Trace) -> bool:
        """Whether the name of a file outside the project would tell of this machine."""
        if not path.startswith("../") and not os.path.isabs(path):
            return path.startswith("~/")
        full = os.path.normpath(self.present.disk.absolute(path))
        values = (os.environ.get(name, "") for name in subjects(trace, On.ENV))
        is_from_a_variable = any(len(value) > 1 and value in (full + os.sep) for value in values)
        is_beside = not path.startswith("../../") or Dependency(On.LOCATION) not in trace
        return os.path.isabs(path) or is_from_a_variable or not is_beside or self._names_the_machine(path)

    def _leads_far(self, dependency: Dependency) -> bool:
        """Whether it is a link to a place outside the project, which would tell of this machine too."""
        disk = self.present.disk
        return dependency.kind == On.LINK and not Path(
            disk.absolute(dependency.subject)
        ).resolve().is_relative_to(disk.root)

    def _is_private(self, text: str) -> bool:
        """An exception's message may quote a path or a variable."""
        has_path = any(word.strip("'\"(").startswith("/") or ":\\" in word for word in text.split())
        has_value = any(len(value) > 5 and value in text for value in os.environ.values())
        return has_path or has_value or self._names_the_machine(text)

    def _names_the_machine(self, text: str) -> bool:
        return any(name in text for name in _own_names())


def _own_names() -> Iterable[str]:
    try:
        return filter(None, [socket.gethostname(), getpass.getuser()])
    except OSError, KeyError:  # a container's user may have no name
        return filter(None, [socket.gethostname()])


def _about_the_trace(file: ResultFile, flat: Trace, present: Present) -> dict[str, Any]:
    imports = (
        each.subject
        for each, seen in flat.items()
        if each.kind == On.IMPORT and seen not in (None, STANDARD.version)
    )
    uses_others = any(each.kind in (On.STEP, On.RESULTS, On.PRODUCT) for each in file.trace)
    return {"versions": versions_in([flat], present), "packages": sorted(imports), "uses_others": uses_others}


def _refuse_unsure(label: str, trace: Trace) -> None:
    for dependency, seen in trace.items():
        if seen == UNSURE:
            raise LabError(
                f"{label} cannot be recorded: {dependency.subject} failed or changed while it ran."
            )
