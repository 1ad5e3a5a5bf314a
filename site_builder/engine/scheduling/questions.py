"""Answers what a worker asks while its task runs."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.engine.answers import Reads, StepCall, Supplied
from site_builder.engine.dependencies.dependency import Dependency, On, subjects
from site_builder.engine.dependencies.freshness import identity
from site_builder.engine.tasks import Task
from site_builder.sources.snapshot import relative

if TYPE_CHECKING:
    from site_builder.engine.scheduling.scheduler import Scheduler


def answer(scheduler: Scheduler, task: Task, question: str, subject: Any) -> tuple[Any, list[Path]]:
    """What a worker gets when it asks, and the files that it may then read."""
    if question == "module":
        module = scheduler.snapshot.module(subject)
        return module and (module, scheduler.present.code.deferred(subject)), []
    if question == "reads":
        found, _ = scheduler.attempts.tracer.foresee(subject)
        words = frozenset(word for text in found.strings for word in re.findall(r"\w+", text))
        return Reads(sorted(found.globals), words), []
    if question == "workdir":
        # Else its journal will lack what it read.
        is_watched = subject and not scheduler.runner.is_remote(task)
        folder = scheduler.attempts.resuming.workdir(
            task, {} if is_watched else scheduler.attempts.caution.all_data()
        )
        return (str(folder), relative(folder, scheduler.store.path)), []
    if question == "results":
        return _supply_results(scheduler, subject)
    return _supply_step(scheduler, task, subject)


def _supply_step(scheduler: Scheduler, caller: Task, call: StepCall) -> tuple[Supplied, list[Path]]:
    handover, step_files = scheduler.attempts.handover, scheduler.attempts.step_files
    scheduler.result(call.task)
    as_given = {step_files.name(path): path for path in call.changed}
    call = call._replace(changed={name: call.changed[path] for name, path in as_given.items()})
    handover.prepare(call)
    step, used = scheduler.links.obtained[call.task.id], step_files.used_by(call.task.id)
    supplied = Supplied(
        identity(step),
        step.pickle,
        variables=frozenset(subjects(step.file.trace, On.ENV)),
        writes=bool(step.outputs or step_files.written(step.file.trace)),
        other_file=min(handover.differing(call, not scheduler.runner.is_remote(caller)), default=""),
        watched={as_given[name]: is_log for name, is_log in call.changed.items() if used.ways(name, is_log)},
    )
    outputs = (scheduler.settings.root / path for path in step.outputs)
    return supplied, [scheduler.settings.cache_dir / step.pickle, *outputs]


def _supply_results(scheduler: Scheduler, name: str) -> tuple[Any, list[Path]]:
    dependency, results = Dependency(On.RESULTS, name), scheduler.results(name)
    parts = (name, results.title, results.parameters, results.outcomes)
    files = [scheduler.settings.root / path for path in scheduler.links.outputs_of(dependency)]
    return (scheduler.links.read_work(dependency, False), parts), files
