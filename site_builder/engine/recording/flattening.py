"""A trace together with those of the steps, results and files that it rests on."""

from site_builder.engine.dependencies.dependency import UNSURE, Dependency, On, Trace, subjects
from site_builder.engine.dependencies.freshness import identity, step_of
from site_builder.engine.dependencies.kinds import KINDS, Nature
from site_builder.engine.recording.records import digest_of_values
from site_builder.engine.scheduling.files.outputs import product_of
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store.cache import RECORD, ResultFile, StoredResult
from site_builder.sources.fingerprints.reach import Usage


class Flattener:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._flat: dict[ResultFile, Trace] = {}

    def flatten(self, file: ResultFile) -> Trace:
        """It keeps what can be read with no work, the values of results read, and what was unsure."""
        if file.format == RECORD:
            return file.trace
        if file not in self._flat:
            flat = self._flat[file] = self._plain(file)
            for dependency, seen in file.trace.items():
                flat |= {dependency: UNSURE} if seen == UNSURE else self._behind(dependency, file)
        return self._flat[file]

    def _plain(self, file: ResultFile) -> Trace:
        known = {each: seen for each, seen in file.trace.items() if each.kind in KINDS}
        plain = {each: seen for each, seen in known.items() if KINDS[each.kind].nature is not Nature.WORK}
        return self._in_todays_digests(plain) if file.format == 1 else plain

    def _in_todays_digests(self, trace: Trace) -> Trace:
        """Format 1 had other digests of code. The functions that ran lead to today's."""
        names = (name.replace(":", ".") for name in (*subjects(trace, On.NAME), *subjects(trace, On.NAMES)))
        modules, ran = tuple(subjects(trace, On.EFFECTS)), frozenset(subjects(trace, On.BODY))
        usage = Usage(modules, ran, frozenset(names), (), ran, frozenset(subjects(trace, On.CODE)))
        current = self.scheduler.present.current
        code = {each: current(each) for each in trace if KINDS[each.kind].nature is Nature.CODE}
        return trace | code | self.scheduler.attempts.tracer.reach(usage)[1]

    def _behind(self, dependency: Dependency, file: ResultFile) -> Trace:
        scheduler = self.scheduler
        if dependency.kind == On.DECLARED and file.trace[dependency]:
            inputs = scheduler.attempts.declared.inputs(dependency.subject)
            return {each: scheduler.present.current(each) for each in inputs.files}
        flat: Trace = {}
        if dependency.kind == On.RESULTS:
            trials = scheduler.trials(dependency.subject)
            flat[dependency] = digest_of_values({key: result.value for key, result in trials.items()})
        for other in {result.file for result in self._results_behind(dependency, file)}:
            flat |= self.flatten(other)
        return flat

    def _results_behind(self, dependency: Dependency, file: ResultFile) -> list[StoredResult]:
        scheduler = self.scheduler
        if dependency.kind == On.RESULTS:
            return [scheduler.description(dependency.subject), *scheduler.trials(dependency.subject).values()]
        if dependency.kind not in (On.STEP, On.PRODUCT):
            return []
        task = step_of(dependency) if dependency.kind == On.STEP else product_of(dependency)[0]
        if result := scheduler.links.stored(task):
            return [result]
        # For a result that is being kept over an edit to its step.
        earlier = list(scheduler.store.results(task))
        return [each for each in earlier if identity(each, file.format) == file.trace[dependency]] or earlier[
            :1
        ]
