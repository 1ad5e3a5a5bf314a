"""What tasks printed when they last ran."""

from collections.abc import Sequence

from site_builder.engine.dependencies.dependency import On
from site_builder.engine.dependencies.freshness import step_of
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.tasks import TaskId
from site_builder.errors import LabError, suggest


def printed_by(scheduler: Scheduler, name: str, selection: Sequence[str]) -> dict[str, str]:
    """By the label of each trial and of its steps. `selection` holds texts such as `width=2`."""
    experiment, store = scheduler.experiment(name), scheduler.store
    wanted = dict(each.partition("=")[::2] for each in selection)
    if unknown := [parameter for parameter in wanted if parameter not in experiment.columns]:
        raise LabError(f"{name} has no parameter {unknown[0]!r}.{suggest(unknown[0], experiment.columns)}")
    labels: dict[TaskId, str] = {}
    for key, point in zip(experiment.trials, experiment.points, strict=True):
        if all(str(point[parameter]) == value for parameter, value in wanted.items()):
            trial = scheduler.trial(experiment, key)
            latest = next(store.results(trial.id), None)
            for step in (
                step_of(each) for each in (latest.file.trace if latest else ()) if each.kind == On.STEP
            ):
                calls = (result.details.get("call", {}) for result in store.results(step))
                labels[step] = next(calls, {}).get("label", step.address)
            labels[trial.id] = trial.label
    files = {label: store.printed(task) for task, label in labels.items()}
    return {label: file.read_bytes().decode() for label, file in files.items() if file.exists()}
