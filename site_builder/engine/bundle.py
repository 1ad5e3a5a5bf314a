"""What an experiment's trials were seen to use, for running them in a reader's browser."""

from collections.abc import Iterable
from pathlib import Path

from site_builder.data.provider import Bundle
from site_builder.engine.dependencies.dependency import Dependency, On
from site_builder.engine.dependencies.freshness import step_of
from site_builder.engine.scheduling.files.outputs import product_of
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store.cache import RECORD, StoredResult
from site_builder.engine.tasks import Kind, TaskId
from site_builder.errors import LabError
from site_builder.sources.libraries import STANDARD


def bundle(scheduler: Scheduler, name: str) -> Bundle | None:
    """A file that a trial only may have read is never among its files."""
    experiment, root = scheduler.experiment(name), scheduler.settings.root
    results = _from_the_store(scheduler, name)
    if results is None:
        return None
    used = {each: found for result in results for each, found in result.file.trace.items() if found}
    modules = (scheduler.snapshot.module(each.subject) for each in sorted(used) if each.kind == On.EFFECTS)
    paths = [each.subject for each in used if each.kind in (On.FILE, On.MADE)]
    paths += [product_of(each)[1] for each in used if each.kind == On.PRODUCT]
    written = {path for result in results for path in result.outputs}
    files = {
        path: root / path for path in sorted(paths) if not _is_of_the_machine(path) and path not in written
    }
    if not all(file.exists() for file in files.values()) and scheduler.records.has(experiment.address):
        return None
    packages = {
        each.subject
        for each, version in used.items()
        if each.kind == On.IMPORT and version != STANDARD.version
    }
    packages.update(each for result in results for each in result.details.get("packages", ()))
    unshared = {step for result in results for step in result.details.get("in_place", ())}
    return Bundle(
        experiment.function,
        {module.name: module for module in modules if module},
        {path: file for path, file in files.items() if file.is_file()},
        _steps(scheduler, (each for each in used if each.kind == On.STEP), unshared),
        sorted(packages),
    )


def _from_the_store(scheduler: Scheduler, name: str) -> list[StoredResult] | None:
    """A result for each trace, with its steps' values at hand. A record holds no such values."""
    experiment = scheduler.experiment(name)
    one_per_trace = {result.file: (key, result) for key, result in scheduler.trials(name).items()}
    results = []
    for key, result in one_per_trace.values():
        if result.file.format == RECORD:
            stored = scheduler.freshness.find(TaskId(Kind.TRIAL, experiment.address, key))
            if stored and _has_steps_at_hand(scheduler, stored):
                result = stored
            elif result.details.get("uses_others"):  # its trace then holds their files too
                return None
        elif not _has_steps_at_hand(scheduler, result):
            if scheduler.settings.frozen or scheduler.mode.dry:
                raise LabError(
                    f"The stored value of a step of {name} is damaged. Run `live-lab run {name} --force`."
                )
            result = scheduler.attempts.run(scheduler.trial(experiment, key))
        results.append(result)
    return results


def _has_steps_at_hand(scheduler: Scheduler, result: StoredResult) -> bool:
    steps = (scheduler.links.stored(step_of(each)) for each in result.file.trace if each.kind == On.STEP)
    return all(step and scheduler.is_intact(step) for step in steps)


def _steps(scheduler: Scheduler, dependencies: Iterable[Dependency], unshared: set[str]) -> dict[str, Path]:
    """A step that some trial computed for itself depends on more than its arguments, so it is left out."""
    tasks = sorted(task for task in map(step_of, dependencies) if task.address not in unshared)
    results = ((task, scheduler.links.stored(task)) for task in tasks)
    return {task.key: scheduler.settings.cache_dir / result.pickle for task, result in results if result}


def _is_of_the_machine(path: str) -> bool:
    """A library's settings or caches."""
    return path.startswith("~/")
