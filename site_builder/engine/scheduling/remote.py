"""Runs a task on the cluster so that it finds there what it would find here."""

from site_builder.engine.dependencies.dependency import Dependency, On, Trace
from site_builder.engine.dependencies.environment import vocabulary_of
from site_builder.engine.dependencies.tracing import Tracer, setting_words
from site_builder.engine.execution.runner import Runner
from site_builder.engine.reports import Outcome
from site_builder.engine.tasks import Task


class RemoteRuns:
    """The cluster's modules are imported only when there is a cluster."""

    def __init__(self, runner: Runner, tracer: Tracer) -> None:
        self.runner, self.tracer, self.present = runner, tracer, tracer.present

    def run(self, task: Task) -> tuple[Outcome, int]:
        """If it lacked a file that another task has written, that is sent, and it runs again."""
        from site_builder.engine.execution.cluster import agreement

        found, foreseen = self.tracer.foresee(task.address)
        settings = Dependency(On.SETTINGS, vocabulary_of(setting_words(found)))
        variables = [settings, *(each for each in foreseen if each.kind == On.ENV)]
        self.runner.connect().forward(variables, self.present.environment)
        sent: list[str] = []
        while True:
            outcome, started = self.runner.run(task, [self.present.settings.root / path for path in sent])
            agreement.check_versions(outcome.report, self.present)
            workdir = self.present.store.workdir(task.id).name
            if not (differing := agreement.differing_files(outcome.report, self.present, workdir)):
                return outcome, started
            if odd := [path for path in differing if path in sent or not self.present.store.writers.of(path)]:
                raise agreement.not_the_same(task, odd[0])
            sent += differing

    def lacked_variables(self, task: Task, outcome: Outcome, trace: Trace) -> bool:
        """If so, its next run gets them."""
        from site_builder.engine.execution.cluster import agreement

        missed = agreement.variables_to_forward(task, outcome.report, trace, outcome.forwarded, self.present)
        self.runner.connect().forward(missed, self.present.environment)
        return bool(missed)
