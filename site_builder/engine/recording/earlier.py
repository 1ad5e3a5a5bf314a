"""Finds the results that an experiment had before an edit, also under another name or in another file."""

import functools
from dataclasses import dataclass
from pathlib import Path

from site_builder.data import values
from site_builder.data.experiments import Experiment, Point
from site_builder.engine.dependencies.dependency import On
from site_builder.engine.recording.records import DESCRIPTION
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store.cache import ResultFile, StoredResult
from site_builder.engine.store.record import Record
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError


@dataclass(frozen=True)
class Earlier:
    address: str
    results: dict[str, tuple[str, StoredResult]]  # by today's key: the key that it had then, and the result
    record: Path | None = None

    def seeded_as(self, key: str) -> tuple[str, str]:
        """The name and key from which a trial got its seed."""
        old_key, result = self.results[key]
        name, first_key = result.details.get("seeded_as", (self.address.partition(":")[2], old_key))
        return name, first_key


def find_earlier(scheduler: Scheduler, experiment: Experiment, old_name: str | None) -> Earlier:
    """A record comes before the store, and the experiment's own name before those that have gone."""
    records, name = scheduler.records, old_name or experiment.name
    own = records.path(Kind.TRIAL, f":{name}")
    if found := records.read(own):
        return _from_record(scheduler, experiment, own, found)
    gone = [
        each for each in scheduler.store.addresses(Kind.TRIAL) if each not in scheduler.catalogue.addresses
    ]
    addresses = [*([] if old_name else [experiment.address]), *gone]
    candidates = [_from_record(scheduler, experiment, *each) for each in records.orphans().items()]
    recorded = {each.address for each in candidates}
    candidates += [
        _from_store(scheduler, experiment, address) for address in addresses if address not in recorded
    ]
    candidates = [each for each in candidates if each.results]
    named = [each for each in candidates if each.address.partition(":")[2] == name]
    if named or (len(candidates) == 1 and not old_name):
        return (named or candidates)[0]
    if not candidates or old_name:
        raise LabError(f"There are no earlier results of {name} to keep.")
    names = " or ".join(sorted(each.address.partition(":")[2] for each in candidates))
    raise LabError(f"{experiment.name} may have been {names}. Say which with --from.")


def _from_record(scheduler: Scheduler, experiment: Experiment, path: Path, record: Record) -> Earlier:
    results = {key: scheduler.records.result(path, record, entry) for key, entry in record.entries.items()}
    description = results.pop(DESCRIPTION, None)
    then = [(description, key, result) for key, result in results.items() if description]
    return Earlier(record.address, _matched(experiment, then), path)


def _from_store(scheduler: Scheduler, experiment: Experiment, address: str) -> Earlier:
    """For each trial, the result that was in use last."""
    stored = scheduler.store.everything(Kind.TRIAL, address)
    descriptions = list(scheduler.store.results(TaskId(Kind.DESCRIBE, address, "-")))
    fitting = functools.cache(lambda file: [each for each in descriptions if _agree(each.file, file)])
    then = [
        (description, key, result)
        for key, results in stored.items()
        for result in results
        for description in fitting(result.file)
    ]
    age = functools.cache(lambda file: -file.path.stat().st_mtime_ns)
    return Earlier(address, _matched(experiment, sorted(then, key=lambda each: age(each[2].file))))


def _agree(description: ResultFile, trials: ResultFile) -> bool:
    """Whether they come from the same signature, and so from the same defaults."""
    shared = (each for each in description.trace if each.kind == On.NAME and each in trials.trace)
    return description.format == trials.format and all(
        description.trace[each] == trials.trace[each] for each in shared
    )


def _matched(
    experiment: Experiment, then: list[tuple[StoredResult, str, StoredResult]]
) -> dict[str, tuple[str, StoredResult]]:
    """From descriptions, keys and results. All arguments must match, since keys leave out defaults."""
    described = functools.cache(lambda value: Experiment.described(experiment.address, values.loads(value)))
    by_arguments: dict[str, tuple[str, StoredResult]] = {}
    for description, key, result in then:
        old = described(description.value)
        if key in old.trials:
            by_arguments.setdefault(
                _arguments(_defaults(experiment) | _defaults(old) | old.trials[key]), (key, result)
            )
    wanted = {key: _arguments(_defaults(experiment) | point) for key, point in experiment.trials.items()}
    return {key: by_arguments[arguments] for key, arguments in wanted.items() if arguments in by_arguments}


def _defaults(experiment: Experiment) -> Point:
    return {each.name: each.default for each in experiment.parameters if each.has_default}


def _arguments(point: Point) -> str:
    return repr(sorted(point.items()))
