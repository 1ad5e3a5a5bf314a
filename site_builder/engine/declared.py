"""The two parts of a trace that only a worker can check: declared inputs, and that modules still import."""

from site_builder.data import values
from site_builder.engine.dependencies.freshness import Freshness
from site_builder.engine.execution.runner import Runner
from site_builder.engine.tasks import Kind, Task
from site_builder.errors import LabError
from site_builder.sources.digests import digest


def declared_inputs(address: str, runner: Runner) -> str:
    """One digest for all that a function's `inputs` name."""
    name, root, traces = address.partition(":")[2], runner.settings.root, runner.traces
    task = Task(Kind.INPUTS, address, label=f"An input of {name}", timeout=runner.settings.timeout)
    inputs = values.loads(runner.run(task).value)
    if missing := [path for path in inputs["paths"] if not (root / path).exists()]:
        raise LabError(
            f"{name} declares the input {missing[0]!r}, which is no file or folder. "
            "For a URL or a database, give a function that returns its version."
        )
    files = [each for path in inputs["paths"] for each in traces.surroundings.within(root / path, code=True)]
    return digest([inputs["tokens"], [(each, traces.current(each)) for each in files]])


def loads(modules: str, freshness: Freshness, runner: Runner | None) -> str:
    """An edit to code that a result never reached can still break an import, and so a fresh build.

    Success is stored, by the modules' code. With no `runner`, they have just been imported.
    """
    names, store = modules.split(), freshness.store
    key = digest([(name, freshness.view.current(f"code {name}")) for name in names])
    if not freshness.find(Kind.LOAD, "", key):
        if runner:
            runner.run(Task(Kind.LOAD, "", key, names, timeout=runner.settings.timeout))
        freshness.use(Kind.LOAD, key, store.save(store.result_file(Kind.LOAD, "", {}), key, "null"))
    return "yes"
