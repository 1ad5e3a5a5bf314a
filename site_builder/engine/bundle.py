"""What an experiment's trials used, for running them somewhere else."""

from site_builder.data.provider import Bundle
from site_builder.engine.scheduler import Scheduler
from site_builder.errors import LabError
from site_builder.sources.digests import LENGTH
from site_builder.sources.libraries import STANDARD


def bundle(scheduler: Scheduler, name: str) -> Bundle:
    experiment, root = scheduler.experiment(name), scheduler.settings.root
    one_per_shelf = {record.result_file: key for key, record in scheduler.trials(name).items()}
    used: dict[str, dict[str, str]] = {"effects": {}, "file": {}, "step": {}, "import": {}}
    for result_file, key in one_per_shelf.items():
        steps = (found for entry, found in result_file.trace.items() if found and entry.startswith("step "))
        if not all(scheduler.is_intact(found[-LENGTH:]) for found in steps):
            if scheduler.settings.frozen or scheduler.dry:
                raise LabError(
                    f"The stored value of a step of {name} is damaged. Run `live-lab run {name} --force`."
                )
            result_file = scheduler.run(
                scheduler.trial(experiment, key)
            ).result_file  # only a trial knows its steps' arguments
        for entry, found in result_file.trace.items():
            kind, _, subject = entry.partition(" ")
            if found and kind in used:
                used[kind][subject] = found
    files = {path: root / path for path in sorted(used["file"]) if (root / path).is_file()}
    values = {
        step.split()[1]: scheduler.store.values / found[-LENGTH:] for step, found in used["step"].items()
    }
    return Bundle(
        experiment.function,
        {each: module for each in sorted(used["effects"]) if (module := scheduler.snapshot.module(each))},
        files,
        dict(sorted(values.items())),
        sorted(package for package, version in used["import"].items() if version != STANDARD.version),
    )
