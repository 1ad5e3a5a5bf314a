"""What a reader is told of results that were recorded or kept."""

from collections.abc import Iterable, Sequence

from site_builder.data.recording import Recording
from site_builder.engine.dependencies.dependency import On, Trace, subjects
from site_builder.engine.dependencies.present import Present
from site_builder.engine.scheduling.scheduler import Scheduler
from site_builder.engine.store.cache import RECORD, StoredResult
from site_builder.sources.libraries import STANDARD


def recording_of(name: str, results: Sequence[StoredResult], scheduler: Scheduler) -> Recording | None:
    """None if today's code computed them all. A result that reads an outdated record is outdated too."""
    files = {result.file for result in results}
    causes = [scheduler.records.causes.get(file.path, "") for file in files]
    for other in {each for file in files for each in subjects(file.trace, On.RESULTS)}:
        if (
            read := recording_of(other, list(scheduler.finished.get(other, {}).values()), scheduler)
        ) and read.outdated:
            causes.append(read.outdated)
    special = [each for each in results if each.file.format == RECORD or '"kept"' in each.line]
    if not special and not any(causes):
        return None
    runs = [result.details for result in special or results]
    versions = [each for run in runs for each in run.get("versions", ())]
    return Recording(
        name,
        max(run.get("day", "") for run in runs),
        tuple(dict.fromkeys(versions or versions_in((file.trace for file in files), scheduler.present))),
        ", ".join(dict.fromkeys(filter(None, (run.get("processor") for run in runs)))),
        tuple(dict.fromkeys(reason for run in runs for reason in run.get("kept", ()))),
        max(causes),
    )


def versions_in(traces: Iterable[Trace], present: Present) -> list[str]:
    """As a reader knows them: Python's, those of the packages that the project imports, and the rest."""
    python, own, others = set[str](), set[str](), set[str]()
    for trace in traces:
        modules = filter(None, map(present.snapshot.module, subjects(trace, On.EFFECTS)))
        imported = {name for module in modules for name in present.code.origins.roles(module)}
        for dependency, found in trace.items():
            if dependency.kind == On.PYTHON and found:
                python.add(f"Python {found.split()[-1]}")
            elif dependency.kind == On.IMPORT and found not in (None, STANDARD.version, "project"):
                versions = (each.replace("-", " ", 1) for each in str(found).split())
                (own if dependency.subject in imported else others).update(versions)
    return [*sorted(python), *sorted(own, key=str.lower), *sorted(others - own, key=str.lower)]
