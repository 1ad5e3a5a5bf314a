"""Gets each value from a record or the store if it still holds, and else runs it. Any call may block."""

import functools
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from site_builder.data import values
from site_builder.data.experiments import Experiment, call_text
from site_builder.data.kinds import Failure
from site_builder.data.progress import Progress, duration
from site_builder.data.results import Results
from site_builder.engine.dependencies import reasons
from site_builder.engine.dependencies.freshness import Freshness
from site_builder.engine.dependencies.present import Present
from site_builder.engine.execution.runner import Runner
from site_builder.engine.once import Once, about_to_wait
from site_builder.engine.recording.records import Records
from site_builder.engine.scheduling.attempts import Attempts
from site_builder.engine.scheduling.estimates import Estimates
from site_builder.engine.scheduling.links import Links
from site_builder.engine.scheduling.questions import answer
from site_builder.engine.scheduling.requests import NotRun
from site_builder.engine.scheduling.sweep import Crew, Sweep
from site_builder.engine.settings import Mode, Settings
from site_builder.engine.store.cache import Store, StoredResult
from site_builder.engine.tasks import Kind, Task, TaskId
from site_builder.errors import LabError
from site_builder.sources.discovery import Catalogue
from site_builder.sources.snapshot import Snapshot, relative

WORTH_MENTIONING = 10  # seconds


class Scheduler:
    def __init__(self, settings: Settings, mode: Mode, report: Callable[[str], None]) -> None:
        self.settings, self.mode, self._report = settings, mode, report
        self.snapshot, self.store = Snapshot(settings.root, settings.lab_dir), Store(settings.cache_dir)
        self.present: Present = Present(settings, self.snapshot, self.store)
        self.once: Once = Once()
        self.links: Links = Links(self, self.present)
        self.freshness: Freshness = Freshness(self.store, self.present, self.links.read_work)
        self.records = Records(self.present, mode)
        self.runner: Runner = Runner(self.store, self.present, functools.partial(answer, self), self.say)
        self.attempts: Attempts = Attempts(self.freshness, self.runner, self.links, self.say)
        self.progress: dict[str, Progress] = {}
        self.finished: dict[str, dict[str, StoredResult]] = {}  # by experiment, the trials that have a result
        self._crew, self._said = Crew(lambda: 2 * self.runner.size), set[str]()

    @property
    def catalogue(self) -> Catalogue:
        return self.present.catalogue

    def say(self, line: str) -> None:
        """Says a line once."""
        if line not in self._said:
            self._said.add(line)
            self._report(line)

    def result(self, task: Task) -> StoredResult:
        """For any task but a trial."""
        return self.once.get(task.id, task.label, lambda: self._obtain(task))

    def experiment(self, name: str) -> Experiment:
        return self.once.get(("experiment", name), name, lambda: self._describe(name))

    def description(self, name: str) -> StoredResult:
        return self.result(Task(Kind.DESCRIBE, self.catalogue.address(name), label=f"Loading {name}"))

    def trials(self, name: str) -> dict[str, StoredResult]:
        return self.once.get(("trials", name), name, lambda: self._obtain_trials(self.experiment(name)))

    def results(self, name: str) -> Results:
        trials = self.trials(name)
        return self.once.get(("results", name), name, lambda: results_of(self.experiment(name), trials))

    def trial(self, experiment: Experiment, key: str) -> Task:
        point = experiment.trials[key]
        task = Task(
            Kind.TRIAL, experiment.address, key, point, call_text(experiment.name, point), experiment.alone
        )
        return replace(
            task, timeout=experiment.timeout, gpus=experiment.gpus, tolerate=tuple(experiment.tolerate)
        )

    def is_intact(self, step: StoredResult) -> bool:
        return self.present.disk.content(str(self.settings.cache_dir / step.pickle)) == Path(step.pickle).name

    def _describe(self, name: str) -> Experiment:
        address = self.catalogue.address(name)
        experiment = Experiment.described(address, values.loads(self.description(name).value))
        return replace(experiment, title=self.catalogue.titles.get(address, experiment.title))

    def _obtain(self, task: Task) -> StoredResult:
        result = self.links.obtained.get(task.id) or self.records.find(task) or self._find(task)
        if result is None:
            if task.kind.computes or self.settings.frozen:
                subject = f"The step {task.label}" if task.kind == Kind.STEP else task.label
                self.permit([(subject, 1, self._reason(task.id))], None)
            elif task.kind == Kind.DESCRIBE and self._may_run and self._is_worth_warming(task):
                self.runner.warm_up(task.module)
            result = self._run_showing_progress(task) if task.kind.computes else self.attempts.run(task)
        self.links.obtained[task.id] = result
        return result

    def _is_worth_warming(self, task: Task) -> bool:
        """A grid that is new or has changed is likely to bring trials. Importing twice must do no harm."""
        module = self.snapshot.module(task.module)
        has_effects = module and self.present.code.outline(module).statements
        return task.key != "step" and not has_effects

    def _run_showing_progress(self, task: Task) -> StoredResult:
        self.progress[task.label] = Progress(task.label)
        about_to_wait()
        try:
            return self.attempts.run(task, self.mode.force)
        finally:
            self.progress[task.label] = Progress(task.label, 1)

    def _find(self, task: Task, may_run: bool = True) -> StoredResult | None:
        def is_usable(result: StoredResult) -> bool:
            if (failure := result.failure) and not set(failure.classes) & set(task.tolerate):
                return False
            return (task.kind != Kind.STEP or self.is_intact(result)) and self._has_needed_files(result)

        if self.mode.force and task.kind.computes:
            return None
        return self.freshness.find(task.id, may_run and self._may_run, is_usable)

    def _has_needed_files(self, result: StoredResult) -> bool:
        """The site needs what is in its docs folder. In format 1 nothing says who reads the others."""
        if not (outputs := result.outputs):
            return True
        docs = f"{relative(self.settings.docs_dir, self.settings.root)}/" if self.settings.docs_dir else "/"
        needed = (path for path in outputs if path.startswith(docs) or result.file.format == 1)
        return all(
            self.present.disk.output(path) == outputs[path] or self._is_shared(path) for path in needed
        )

    def _is_shared(self, path: str) -> bool:
        """Whether several tasks write the file, and it is as one of those that hold has left it."""
        writers, found = self.store.writers.of(path), self.present.disk.output(path)
        results = (self.links.stored(writer.task) for writer in writers if len(writers) > 1)
        return any(result and result.outputs.get(path) == found for result in results)

    def _obtain_trials(self, experiment: Experiment) -> dict[str, StoredResult]:
        name, keys = experiment.name, experiment.trials
        found = self.finished[name] = self.records.trials(experiment)

        def look(key: str, may_run: bool) -> None:
            task = Task(Kind.TRIAL, experiment.address, key, tolerate=tuple(experiment.tolerate))
            if result := self._find(task, may_run):
                found[key] = result

        for key in (key for key in keys if key not in found):
            look(key, may_run=False)
        missing = [key for key in keys if key not in found]
        if missing and self._may_run and not self.mode.force:
            undecided = [
                key for key in missing if self.freshness.may_hold(TaskId(Kind.TRIAL, experiment.address, key))
            ]
            if undecided:  # their steps run first, side by side
                self.progress[name] = Progress(name, len(found), len(keys))
                self._sweep(experiment, undecided, lambda key: look(key, may_run=True), has_success=True)
                self.progress[name] = Progress(name, len(found), len(keys))
        if missing := [key for key in missing if key not in found]:
            self._run_trials(experiment, missing, found)
        return found

    def _run_trials(self, experiment: Experiment, keys: list[str], found: dict[str, StoredResult]) -> None:
        name, address, total = experiment.name, experiment.address, len(experiment.trials)
        counts = Counter(self._reason(TaskId(Kind.TRIAL, address, key)) for key in keys)
        estimates = Estimates(keys, self.store.everything(Kind.TRIAL, address))

        def show_progress() -> Progress:
            self.progress[name] = estimates.progress(name, total, 1 if experiment.alone else self.runner.size)
            return self.progress[name]

        def run(key: str) -> None:
            task = self.trial(experiment, key)
            found[key] = self.links.obtained[task.id] = self.attempts.run(task, self.mode.force)
            estimates.finish(key, found[key].details.get("seconds", 0))
            show_progress()

        work = [(f"{_trials(n)} of {name}", n, reason) for reason, n in counts.items()]
        self.permit(work, estimates.seconds_left(1 if experiment.alone else self.runner.size))
        show_progress()
        self._sweep(experiment, estimates.longest_first(), run, has_success=bool(found))
        failures = Counter(failure.name for key in keys if (failure := found[key].failure))
        for failure_name, count in failures.items():
            self.say(f"{_trials(count)} of {name} ended in {failure_name}, which it tolerates")

    def _sweep(
        self, experiment: Experiment, keys: list[str], run: Callable[[str], None], has_success: bool
    ) -> None:
        about_to_wait()
        if self.settings.scheduler:
            self.runner.connect().pool()
        Sweep({key: experiment.trials[key] for key in keys}, run, has_success).complete(
            experiment.name, self._crew
        )

    @property
    def _may_run(self) -> bool:
        return not (self.mode.dry or self.settings.frozen)

    def _reason(self, task: TaskId) -> str:
        return "--force was given" if self.mode.force else self.freshness.reason(task)

    def permit(self, work: list[tuple[str, int, str]], seconds: float | None) -> None:
        """Says what is about to run, how many and why, and stops here if nothing may."""
        lines = [reasons.announce(*each, dry=not self._may_run) for each in work]
        if seconds and (self.mode.dry or seconds > WORTH_MENTIONING) and round(seconds):
            lines[-1] += f" (about {duration(seconds)})"
        if self.settings.frozen and not self.mode.dry:
            raise LabError(f"A result is missing, and the site is frozen. {'. '.join(lines)}.")
        for line in lines:
            self.say(line)
        if self.mode.dry:
            raise NotRun(lines[0])


def results_of(experiment: Experiment, trials: dict[str, StoredResult]) -> Results:
    """Of the trials that are given."""
    outcomes = {key: _outcome(result) for key, result in list(trials.items())}
    return Results(experiment.name, experiment.title, experiment.columns, list(experiment.rows(outcomes)))


def _trials(count: int) -> str:
    return f"{count:,} trial{'s' * (count > 1)}"


def _outcome(result: StoredResult) -> str | Failure:
    return Failure(failure.name, failure.message) if (failure := result.failure) else result.value
