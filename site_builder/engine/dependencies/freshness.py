"""The one rule: a stored result is used if everything in its trace is still as it was."""

from collections.abc import Callable
from pathlib import Path

from site_builder.engine.dependencies import reasons, traces
from site_builder.engine.store.cache import ResultFile, Store, StoredResult
from site_builder.engine.tasks import Kind
from site_builder.errors import LabError

# Checked in this order, since each group takes more work than the last and is moot if the last differs.
GROUPS = (traces.KINDS, ("loads",), ("declared", "step"), ("results",))


class Freshness:
    """`compute` gives the digest of what takes a worker or other results to know."""

    def __init__(self, store: Store, view: traces.Traces, compute: Callable[[str, str], str | None]) -> None:
        self.store, self.view, self.compute = store, view, compute
        self.used: dict[Path, set[str]] = {}  # keys by shelf
        self.used_values: set[str] = set()
        self._changes: dict[ResultFile, list[str]] = {}
        self._reasons: dict[ResultFile, str] = {}

    def find(self, kind: Kind, address: str, key: str) -> StoredResult | None:
        for record in self.store.records(kind, address, key):
            if not self.changes(record.result_file):
                return self.use(kind, key, record)
        return None

    def use(self, kind: Kind, key: str, record: StoredResult) -> StoredResult:
        self.used.setdefault(record.result_file.path, set()).add(key)
        if kind == Kind.STEP:
            self.used_values.add(record.file)
        return record

    def reason(self, kind: Kind, address: str, key: str) -> str:
        """Why the nearest stored result does not hold. Empty if there is none."""
        result_files = (record.result_file for record in self.store.records(kind, address, key))
        nearest = min(result_files, key=lambda result_file: len(self.changes(result_file)), default=None)
        if nearest is None:
            return ""
        if nearest not in self._reasons:
            self._reasons[nearest] = (
                reasons.explain(self._causes(nearest)) or "its value, or a file that it wrote, changed"
            )
            for name in nearest.trace:  # its steps may still hold, and then `clean` must keep them
                if name.startswith("step "):
                    self._current(name)
        return self._reasons[nearest]

    def changes(self, result_file: ResultFile) -> list[str]:
        if result_file not in self._changes:
            groups = (self._differences(result_file, kinds) for kinds in GROUPS)
            self._changes[result_file] = next(filter(None, groups), [])
        return self._changes[result_file]

    def _differences(self, result_file: ResultFile, kinds: tuple[str, ...]) -> list[str]:
        entries = (
            (name, then) for name, then in result_file.trace.items() if name.partition(" ")[0] in kinds
        )
        return [name for name, then in entries if not self._holds(name, then)]

    def _holds(self, name: str, then: str | None) -> bool:
        """A file that a task made because it was missing may be missing again."""
        now = self._current(name)
        return now == then or (now is None and name.startswith("made "))

    def _current(self, name: str) -> str | None:
        kind, _, subject = name.partition(" ")
        if kind in traces.KINDS:
            return self.view.current(name)
        try:
            if kind == "step":
                address, key = subject.split()
                return identity(record) if (record := self.find(Kind.STEP, address, key)) else None
            return self.compute(kind, subject)
        except LabError:  # running the task again will show the error in its place
            return "failed"

    def _causes(self, result_file: ResultFile) -> list[str]:
        """The changes, with each step replaced by what changed for it."""
        causes = []
        for name in self.changes(result_file):
            steps = self.store.records(Kind.STEP, *name.split()[1:]) if name.startswith("step ") else ()
            then = next((record for record in steps if identity(record) == result_file.trace[name]), None)
            causes += (then and self._causes(then.result_file)) or [name]
        return causes


def identity(step: StoredResult) -> str:
    """A step's trace and value together: whoever used it depends on both."""
    return f"{step.result_file.id}-{step.file}"
