"""Gives recorded results while they hold, with no import and none of the lab's packages or data."""

import json
import re
from collections.abc import Container, Mapping
from pathlib import Path

from site_builder.data.experiments import Experiment
from site_builder.engine.dependencies import reasons
from site_builder.engine.dependencies.dependency import (
    BY_CONTENT,
    Dependency,
    On,
    Trace,
    trace_from_json,
    trace_to_json,
)
from site_builder.engine.dependencies.folders import NO_DATA, joined
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.dependencies.present import Present
from site_builder.engine.settings import Mode
from site_builder.engine.store import lines, record
from site_builder.engine.store.cache import RECORD, ResultFile, StoredResult, line_of
from site_builder.engine.store.record import Entry, Record
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError
from site_builder.sources.digests import Signature, digest, short_hash, signature
from site_builder.sources.snapshot import relative

DESCRIPTION = "grid"  # the key of an experiment's description among its trials


def digest_of_values(by_key: Mapping[str, str]) -> str:
    return digest(sorted(by_key.values()))


class Records:
    def __init__(self, present: Present, mode: Mode) -> None:
        self.present, self.settings, self.mode = present, present.settings, mode
        self.warnings: dict[Path, str] = {}
        self.causes: dict[Path, str] = {}  # why each record that is shown no longer holds
        self._records: dict[Path, Record | None] = {}
        self._signatures: dict[Path, Signature | None] = {}
        self._files: dict[tuple[Path, tuple[str, ...]], ResultFile] = {}
        self._changes: dict[tuple[Path, str], list[Dependency]] = {}

    def path(self, kind: Kind, address: str) -> Path:
        """An experiment's record goes by its name alone, so that it is found after a move."""
        if kind in (Kind.TRIAL, Kind.DESCRIBE):
            name = address.partition(":")[2]
        else:
            name = f"{'run' if kind == Kind.CALL else kind}." + re.sub(
                r"[:/\\]", ".", address.removeprefix("../")
            )
        return (self.settings.record_dir or self.settings.lab_dir / "results") / f"{name}{record.SUFFIX}"

    def has(self, address: str) -> bool:
        return self.path(Kind.TRIAL, address).exists()

    def read(self, path: Path) -> Record | None:
        if path not in self._records:
            self._signatures[path] = signature(path)
            self._records[path] = record.read(path, self._shown(path)) if self._signatures[path] else None
        return self._records[path]

    def changed(self) -> bool:
        """Whether a record that was looked for has come, gone or been saved since."""
        return any(signature(path) != before for path, before in list(self._signatures.items()))

    def find(self, task: Task) -> StoredResult | None:
        """For any task but a trial. None if it is not recorded, or may be run to be recorded anew."""
        if task.kind == Kind.STEP or task.key == "step" or self.mode.force:
            return None
        path = self.path(task.kind, task.address)
        if (found := self.read(path)) is None:
            if task.kind == Kind.DESCRIBE:
                self._refuse_if_renamed(task.address)
            return None
        key = DESCRIPTION if task.kind == Kind.DESCRIBE else task.key
        # A notebook's key stands for its cells, so an edit to one leaves only the old key.
        entry = found.entries.get(key)
        cause = self._cause(path, found, task.address, [entry]) if entry else "it has no result for this"
        if cause and self.mode.renews_records:
            return None
        if cause:
            self._refuse_or_mark(path, task, cause, can_be_shown=entry is not None)
        return self.result(path, found, entry) if entry else None

    def trials(self, experiment: Experiment) -> dict[str, StoredResult]:
        """All of them, or none if there is no record. When it is being renewed, those that hold."""
        path = self.path(Kind.TRIAL, experiment.address)
        if self.mode.force or (found := self.read(path)) is None:
            return {}
        entries = {key: found.entries[key] for key in experiment.trials if key in found.entries}
        if self.mode.renews_records:
            entries = {
                k: each
                for k, each in entries.items()
                if not self._cause(path, found, experiment.address, [each])
            }
        elif len(entries) < len(experiment.trials):
            raise LabError(
                "This record is damaged: a trial is missing. Restore it from git.", self._shown(path)
            )
        elif cause := self._cause(path, found, experiment.address, list(entries.values())):
            self._refuse_or_mark(path, Task(Kind.TRIAL, experiment.address), cause, can_be_shown=True)
        return {key: self.result(path, found, entry) for key, entry in entries.items()}

    def result(self, path: Path, found: Record, entry: Entry) -> StoredResult:
        if (path, entry.traces) not in self._files:
            parts = (trace_from_json(found.traces[part]) for part in entry.traces)
            trace = {each: seen for part in parts for each, seen in part.items()}
            self._files[path, entry.traces] = ResultFile(path, trace, RECORD)
        details = {**found.runs[entry.run], **entry.details}
        return StoredResult(self._files[path, entry.traces], line_of(entry.value, details))  # type: ignore[arg-type]

    def contradictions(self, trace: Trace) -> list[Dependency]:
        return [each for each, then in trace.items() if self._contradicts(each, then)]

    def names_in(self, folder: str, kind: str = On.LIST, without: Container[str] = ()) -> str:
        """A listing as a record has it: hashes of the names, less hidden files. On.DATA skips code too."""
        names = (name.rstrip("/") for name in self.present.disk.names(folder) or ())
        skipped = (*NO_DATA, ".py") if kind == On.DATA else ()
        shown = (name for name in names if not name.startswith(".") and not name.endswith(skipped))
        return " ".join(sorted(short_hash(name) for name in shown if joined(folder, name) not in without))

    def values_of(self, name: str) -> str | None:
        """The digest of an experiment's recorded values. None if it has no record."""
        if found := self.read(self.path(Kind.TRIAL, f":{name}")):
            return digest_of_values(
                {key: each.value for key, each in found.entries.items() if key != DESCRIPTION}
            )
        return None

    def far_files(self, path: Path) -> Path:
        """Where this machine notes the outside files that a record rests on, and must not name."""
        return self.present.store.path / "recorded" / f"{path.stem}.txt"

    def note_far_files(self, path: Path, parts: dict[str, Trace]) -> None:
        if parts:
            with lines.writing():
                self.far_files(path).parent.mkdir(parents=True, exist_ok=True)
            lines.append(
                self.far_files(path), {name: json.dumps(trace_to_json(each)) for name, each in parts.items()}
            )

    def _cause(self, path: Path, found: Record, address: str, entries: list[Entry]) -> str:
        if found.address != address:
            return f"it has moved from {found.address.partition(':')[0]}"
        parts = dict.fromkeys(part for entry in entries for part in entry.traces)
        for part in (part for part in parts if (path, part) not in self._changes):
            self._changes[path, part] = self.contradictions(self._with_far_files(path, part, found))
        return reasons.explain([change for part in parts for change in self._changes[path, part]])

    def _with_far_files(self, path: Path, part: str, found: Record) -> Trace:
        far = (
            lines.read(self.far_files(path)).get(part)
            if str(Dependency(On.LOCATION)) in found.traces[part]
            else None
        )
        trace = trace_from_json(json.loads(far)) if far else {}
        is_here = trace.pop(Dependency(On.LOCATION), None) == self.present.current(Dependency(On.LOCATION))
        return trace_from_json(found.traces[part]) | (trace if is_here else {})

    def _contradicts(self, dependency: Dependency, then: str | None) -> bool:
        """Code must be the same. A file must be too, if it is there."""
        kind = KINDS.get(dependency.kind)
        if kind is None or kind.nature is Nature.CODE:
            return kind is None or self.present.current(dependency) != then
        if dependency.kind in (On.LIST, On.DATA):
            self.present.current(dependency)  # so that a preview watches it
            now = self.names_in(dependency.subject, dependency.kind, self.present.folders.written_paths())
            return not set(now.split()) <= set((then or "").split())
        if dependency.kind == On.RESULTS:
            return self.values_of(dependency.subject) not in (None, then)
        if kind.nature is not Nature.DATA or self.present.current(dependency) in (None, then):
            return False
        is_content = dependency.kind in BY_CONTENT
        return not (is_content and then in self.present.disk.with_other_line_ends(dependency.subject))

    def _refuse_or_mark(self, path: Path, task: Task, cause: str, can_be_shown: bool) -> None:
        name = task.address.partition(":")[2]
        if task.kind in (Kind.TRIAL, Kind.DESCRIBE):
            advice = (
                f"Run `live-lab record {name}` to measure again, or, if the edit cannot change the numbers, "
                f'`live-lab keep {name} --reason "…"`.'
            )
        else:
            advice = "Run `live-lab record` to compute it again. (`live-lab keep` is for experiments.)"
        error = LabError(f"This record no longer holds: {cause}. {advice}", self._shown(path))
        if not (self.settings.mark_outdated and can_be_shown):
            raise error
        self.causes.setdefault(path, cause)
        self.warnings.setdefault(path, str(error))

    def _refuse_if_renamed(self, address: str) -> None:
        """A renamed experiment must not start hours of training unasked."""
        if self.mode.renews_records:
            return
        for path, found in self.orphans().items():
            if found.address.partition(":")[0] == address.partition(":")[0] and self._has_body(
                found, address
            ):
                name = address.partition(":")[2]
                raise LabError(
                    f"This record's experiment seems to have been renamed to {name}. "
                    f'Run `live-lab keep {name} --reason "…"` to carry it over, or delete it to start over.',
                    self._shown(path),
                )

    def orphans(self) -> dict[Path, Record]:
        """The records of experiments that are no longer where they were."""
        folder = self.path(Kind.TRIAL, ":any").parent
        paths = (path for path in sorted(folder.glob(f"*{record.SUFFIX}")) if "." not in path.stem)
        found = ((path, self.read(path)) for path in paths if not self._is_defined(path))
        return {path: each for path, each in found if each}

    def _is_defined(self, path: Path) -> bool:
        return path.stem in self.present.catalogue.places

    def _has_body(self, found: Record, address: str) -> bool:
        was = str(Dependency(On.BODY, found.address))
        return any(trace.get(was, "") == self.present.code.body(address) for trace in found.traces.values())

    def _shown(self, path: Path) -> str:
        return relative(path, self.settings.root)
