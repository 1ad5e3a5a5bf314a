"""Carries an experiment's results over an edit that should not matter."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from site_builder.data.experiments import Experiment
from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace, subjects
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.recording.differences import differences
from site_builder.engine.recording.earlier import Earlier, find_earlier
from site_builder.engine.recording.flattening import Flattener
from site_builder.engine.recording.lasting import Lasting
from site_builder.engine.recording.provenance import versions_in
from site_builder.engine.recording.unseen import Unseen
from site_builder.engine.recording.writing import RecordWriter
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.scheduling.sweep import Crew, Sweep
from site_builder.engine.store import record
from site_builder.engine.store.cache import FORMAT, RECORD, ResultFile, StoredResult, line_of
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError

SHOWN = 10  # differences


@dataclass(frozen=True)
class Wish:
    name: str
    reason: str
    tolerance: float
    check: bool = True
    old_name: str | None = None


@dataclass(frozen=True)
class Kept:
    trials: int
    checked: int


class Keeper:
    def __init__(self, scheduler: Scheduler, wish: Wish) -> None:
        self.scheduler, self.wish, self.present = scheduler, wish, scheduler.present
        self._flattener = Flattener(scheduler)
        self._unseen = Unseen(scheduler.attempts.tracer)
        self._files: dict[tuple[ResultFile, ResultFile | None], ResultFile] = {}

    def keep(self) -> Kept:
        """Raises LabError, and carries nothing over, if a trial that is run again gives other metrics."""
        experiment = self.scheduler.experiment(self.wish.name)
        earlier = find_earlier(self.scheduler, experiment, self.wish.old_name)
        holding = self._holding(experiment, earlier)
        if earlier.record and (lacking := len(experiment.trials.keys() - earlier.results.keys())):
            raise LabError(
                f"The record lacks {lacking:,} of the trials of {experiment.name}. Keep it with its old grid "
                f"first, and then add the new points and run `live-lab record {experiment.name}`."
            )
        groups: dict[Hashable, list[str]] = {}
        for key in (key for key in earlier.results if key not in holding):
            groups.setdefault(self._likeness(earlier.results[key][1].file), []).append(key)
        quickest = {
            min(keys, key=lambda key: _cost(earlier.results[key][1])): keys for keys in groups.values()
        }
        checked = self._check(experiment, earlier, list(quickest)) if self.wish.check else {}
        carried = {
            key: self._carry(experiment, earlier, key, checked.get(first))
            for first, keys in quickest.items()
            for key in keys
        }
        self._save(experiment, earlier, holding, carried)
        return Kept(len(carried), len(checked))

    def _holding(self, experiment: Experiment, earlier: Earlier) -> dict[str, StoredResult]:
        if earlier.record:
            return self.scheduler.records.trials(experiment)
        found = (
            (key, self.scheduler.links.stored(TaskId(Kind.TRIAL, experiment.address, key)))
            for key in earlier.results
        )
        return {key: result for key, result in found if result}

    def _likeness(self, file: ResultFile) -> Hashable:
        """Trials are alike if they used the same code, and the same of the other things that have changed."""
        flat = self._flattener.flatten(file)
        code = [each for each in flat if KINDS[each.kind].nature is Nature.CODE]
        if file.format == RECORD:
            gone = (each for each in flat if each.kind == On.FILE and not self.present.current(each))
            return frozenset([*code, *gone, *self.scheduler.records.contradictions(flat)])
        plain = (each for each in flat if KINDS[each.kind].nature is not Nature.WORK)
        return frozenset([*code, *(each for each in plain if self.present.current(each) != flat[each])])

    def _check(self, experiment: Experiment, earlier: Earlier, keys: list[str]) -> dict[str, StoredResult]:
        checked: dict[str, StoredResult] = {}

        def run(key: str) -> None:
            before = earlier.results[key][1]
            task = self.scheduler.trial(experiment, key)
            self.scheduler.say(f"Checking {task.label}")
            checked[key] = self.scheduler.attempts.try_out(replace(task, seeded_as=earlier.seeded_as(key)))
            if found := differences(before, checked[key], self.wish.tolerance):
                more = [f"and {len(found) - SHOWN:,} more"] if len(found) > SHOWN else []
                heading = f"Nothing was kept: {task.label} gives other metrics since the edit."
                raise LabError("\n  ".join([heading, *found[:SHOWN], *more]))

        crew = Crew(lambda: 2 * self.scheduler.runner.size)
        Sweep({key: experiment.trials[key] for key in keys}, run, False).complete(experiment.name, crew)
        return checked

    def _carry(
        self, experiment: Experiment, earlier: Earlier, key: str, checked: StoredResult | None
    ) -> StoredResult:
        before = earlier.results[key][1]
        which = before.file, checked.file if checked else None
        if which not in self._files:
            self._files[which] = ResultFile(
                Path(), self._trace(experiment, *which), RECORD if before.file.format == RECORD else FORMAT
            )
        details = before.details
        details["kept"] = list(dict.fromkeys([*details.get("kept", ()), self.wish.reason]))
        if earlier.seeded_as(key) != (experiment.name, key):
            details["seeded_as"] = earlier.seeded_as(key)
        details.setdefault("versions", versions_in([self._flattener.flatten(before.file)], self.present))
        return StoredResult(self._files[which], line_of(before.value, details))

    def _trace(self, experiment: Experiment, before: ResultFile, checked: ResultFile | None) -> Trace:
        """A trial that was not run may take any path through today's code, so all of that counts."""
        now = self._flattener.flatten(checked) if checked else None
        trace = self._unseen.trace(experiment.address, self._flattener.flatten(before), now)
        trace |= {each: seen for each, seen in (now or {}).items() if seen != UNSURE}
        if before.format == RECORD:
            trace = Lasting(self.scheduler).of(trace, experiment.address)
        for each, seen in self._flattener.flatten(before).items():
            if KINDS[each.kind].nature is not Nature.CODE:
                trace[each] = self._refreshed(each, seen, before)
            elif each not in trace and (present := self.present.current(each)):
                trace[each] = present  # it may be reached in a way that reading cannot tell
        if before.format == RECORD:
            return trace
        plain = {each: seen for each, seen in trace.items() if KINDS[each.kind].nature is not Nature.WORK}
        return plain | self._work(experiment, before, checked, subjects(trace, On.RESULTS))

    def _refreshed(self, dependency: Dependency, seen: str | None, before: ResultFile) -> str | None:
        """A record goes on knowing the files that are not on this machine."""
        records = self.scheduler.records
        if before.format != RECORD:
            return self.present.current(dependency) if KINDS[dependency.kind].read else seen
        if not records.contradictions({dependency: seen}):
            return seen
        if dependency.kind in (On.LIST, On.DATA):
            return records.names_in(dependency.subject, dependency.kind)
        if dependency.kind == On.RESULTS:
            return records.values_of(dependency.subject)
        return self.present.current(dependency)

    def _work(
        self, experiment: Experiment, before: ResultFile, checked: ResultFile | None, read: list[str]
    ) -> Trace:
        """Steps that have yet to run again count by their code and data, which the flat trace holds."""
        trace = self.scheduler.links.inputs_of(
            self.scheduler.trial(experiment, next(iter(experiment.trials))), set()
        )
        results = (Dependency(On.RESULTS, name) for name in read)
        for each in (*before.trace, *(checked.trace if checked else ()), *results):
            if each.kind == On.HOST:
                trace[Dependency(On.HOST, f"{each.subject.split()[0]} {experiment.address}")] = "declared"
            elif each.kind in (On.STEP, On.RESULTS) and (now := self.scheduler.links.read_work(each, False)):
                trace[each] = now
        if checked:
            trace |= {each: seen for each, seen in checked.trace.items() if each.kind == On.LOADS}
        return trace

    def _save(
        self,
        experiment: Experiment,
        earlier: Earlier,
        holding: dict[str, StoredResult],
        carried: dict[str, StoredResult],
    ) -> None:
        if earlier.record is None:
            for key, result in carried.items():
                self.scheduler.store.save(
                    TaskId(Kind.TRIAL, experiment.address, key), result.file.trace, result.line
                )
            return
        written = RecordWriter(self.scheduler).experiment(experiment.name, holding | carried)
        if written != earlier.record:
            record.delete(earlier.record)


def _cost(result: StoredResult) -> tuple[bool, float]:
    """A trial that failed has no metrics to compare, so it is checked only where all like it failed."""
    return bool(result.failure), result.details.get("seconds", 0)
