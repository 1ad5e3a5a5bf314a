"""A result from another machine counts only if that machine had what this one has."""

import os

from site_builder.engine.dependencies.dependency import Dependency, On, Trace
from site_builder.engine.dependencies.environment import DEVICES
from site_builder.engine.dependencies.file_trace import SYSTEM
from site_builder.engine.dependencies.present import Present
from site_builder.engine.execution.cluster.variables import Forwarded
from site_builder.engine.reports import Report
from site_builder.engine.tasks import Task
from site_builder.errors import LabError

VERSIONS = (On.PYTHON, On.IMPORT, On.PACKAGE)


def check_versions(report: Report, present: Present) -> None:
    for dependency, theirs in report.seen.items():
        if dependency.kind in VERSIONS and theirs != (ours := present.current(dependency)):
            lack = f"no {dependency.subject}"
            raise LabError(
                f"A Dask worker has {theirs or lack} where this machine has {ours or lack}. "
                "Install the same versions on both."
            )
    for program, theirs in report.files.programs.items():
        if theirs != present.program(program):
            raise LabError(
                f"A Dask worker has another `{program}` than this machine. Install the same on both."
            )


def differing_files(report: Report, present: Present, workdir: str) -> list[str]:
    """The worker's own caches and system files are dropped from the report."""
    files, disk = report.files, present.disk
    for table in (files.read, files.tested, files.listed, files.links, files.outputs):
        for path in [path for path in table if path.startswith(("~/", *SYSTEM)) or workdir in path]:
            del table[path]
    read = [path for path, found in files.read.items() if found != disk.content(path)]
    tested = [path for path, status in files.tested.items() if bool(status) != bool(disk.status(path))]
    return [path for path in (*read, *tested) if path not in files.changed]


def not_the_same(task: Task, what: str) -> LabError:
    return LabError(
        f"{task.label} uses {what}, which is not the same on the Dask worker. Workers are sent the project's "
        "folder, less its hidden files, and the variables that the lab's own code reads."
    )


def variables_to_forward(
    task: Task, report: Report, trace: Trace, sent: Forwarded, present: Present
) -> list[Dependency]:
    """Those that the task may have found to be other than they are here. It must then run again."""
    missed = []
    for dependency in [each for each in trace if each.kind in (On.ENV, On.SETTINGS)]:
        name, ours = dependency.subject, present.current(dependency)
        if name == DEVICES:
            del trace[dependency]  # which device is no input
        elif sent.covers(dependency) or report.seen.get(dependency, "unknown") == ours:
            continue
        elif name == "*":
            raise not_the_same(task, "the whole environment")
        elif name in report.own_variables or dependency not in report.seen:
            missed.append(dependency)
        elif os.path.isabs(os.environ.get(name, "")) or name in report.path_variables:
            trace[dependency] = ours  # a library's folder, which may lie elsewhere on each machine
        else:
            raise LabError(
                f"{task.label} uses a library that reads {name}, which is not the same on the Dask worker. "
                "Set it alike on both."
            )
    return missed
