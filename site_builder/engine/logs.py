"""What tasks printed when they last ran, and where they left their files."""

import os
from collections.abc import Sequence

from site_builder.data.experiments import Experiment
from site_builder.engine.dependencies.dependency import On
from site_builder.engine.dependencies.freshness import step_of
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.tasks import TaskId
from site_builder.errors import LabError, suggest
from site_builder.sources.snapshot import relative


def printed_by(scheduler: Scheduler, name: str, selection: Sequence[str]) -> dict[str, str]:
    """By a heading for each trial and its steps. `selection` holds texts such as `width=2`."""
    experiment, store = scheduler.experiment(name), scheduler.store
    labels: dict[TaskId, str] = {}
    for key in _selected(experiment, selection):
        trial = scheduler.trial(experiment, key)
        latest = next(store.results(trial.id), None)
        calls = (each for each in (latest.file.trace if latest else ()) if each.kind == On.STEP)
        for step in map(step_of, calls):
            details = (result.details.get("call", {}) for result in store.results(step))
            labels[step] = next(details, {}).get("label", step.address)
        labels[trial.id] = trial.label
    logs = {}
    for task, label in labels.items():
        file, folder = store.printed(task), store.workdir(task)
        heading = (
            f"{label}, with its workdir() in {relative(folder, os.getcwd())}" if folder.exists() else label
        )
        if file.exists() or folder.exists():
            logs[heading] = file.read_bytes().decode(errors="replace") if file.exists() else ""
    return logs


def _selected(experiment: Experiment, selection: Sequence[str]) -> list[str]:
    name, points = experiment.name, dict(zip(experiment.trials, experiment.points, strict=True))
    for parameter, _, value in (each.partition("=") for each in selection):
        if parameter not in experiment.columns:
            raise LabError(f"{name} has no parameter {parameter!r}.{suggest(parameter, experiment.columns)}")
        known = {str(point[parameter]) for point in points.values()}
        if value not in known:
            raise LabError(f"No trial of {name} has {parameter}={value}.{suggest(value, known)}")
        points = {key: point for key, point in points.items() if str(point[parameter]) == value}
    return list(points)
