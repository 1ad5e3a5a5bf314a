"""Finds the results that an experiment had before an edit, also under another name or in another file."""

from dataclasses import dataclass
from pathlib import Path

from site_builder.data import values
from site_builder.data.experiments import Experiment
from site_builder.engine.recording.records import DESCRIPTION
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store.cache import StoredResult
from site_builder.engine.store.record import Record
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError


@dataclass(frozen=True)
class Earlier:
    address: str
    results: dict[str, tuple[str, StoredResult]]  # by today's key: the key that it had then, and the result
    record: Path | None = None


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
    descriptions = [results.pop(DESCRIPTION)] if DESCRIPTION in results else []
    return Earlier(record.address, _matched(experiment, results, descriptions), path)


def _from_store(scheduler: Scheduler, experiment: Experiment, address: str) -> Earlier:
    keys = scheduler.store.everything(Kind.TRIAL, address)
    nearest = ((key, scheduler.freshness.nearest(TaskId(Kind.TRIAL, address, key))) for key in keys)
    descriptions = list(scheduler.store.results(TaskId(Kind.DESCRIBE, address, "-")))
    return Earlier(address, _matched(experiment, {key: each for key, each in nearest if each}, descriptions))


def _matched(
    experiment: Experiment, results: dict[str, StoredResult], descriptions: list[StoredResult]
) -> dict[str, tuple[str, StoredResult]]:
    """A trial's key leaves out defaults, so it changes when a parameter of the grid gets one."""
    by_point: dict[str, str] = {}
    for description in descriptions:
        then = Experiment.described(experiment.address, values.loads(description.value))
        by_point |= {repr(sorted(point.items())): key for key, point in then.trials.items() if key in results}
    points = experiment.trials.items()
    old_keys = {
        key: key if key in results else by_point.get(repr(sorted(point.items()))) for key, point in points
    }
    return {key: (old, results[old]) for key, old in old_keys.items() if old}
