"""The commands for results that cost hours: `record` and `keep`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from site_builder.errors import LabError
from site_builder.hosts.cli.flags import config_file
from site_builder.hosts.cli.sessions import fail_on, note, open_session, open_survey, results_of
from site_builder.hosts.console import Console
from site_builder.hosts.project import Project
lazy from site_builder.engine.recording.keeping import Keeper, Wish
lazy from site_builder.engine.recording.writing import RecordWriter
lazy from site_builder.engine.session import Session
lazy from site_builder.engine.store.cache import RECORD


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Run everything again, and replace even a damaged record.")
@config_file
def record(project: Project, names: tuple[str, ...], force: bool) -> None:
    """Run what is missing, and write the results to files that are to be committed.

    A NAME is that of an experiment, the dotted name of a function or constant that pages use, or a notebook's
    path. With none, all that pages use is recorded.
    """
    console = Console(note)
    experiments = [name for name in names if "." not in name]
    others = [name for name in names if "." in name]
    if names and not others:
        with open_session(project, console, force=force, renews_records=True) as session:
            results_of(session, experiments, console)
            _write(session, experiments, [])
        return
    with open_survey(project, console, force=force, renews_records=True) as (site, errors):
        session = site.session
        if site.pending or session.mixes_versions or session.has_failures:
            fail_on(errors)
        results_of(session, experiments, console)
        _write(session, experiments if names else list(session.scheduler.finished), others if names else None)
        fail_on(errors)  # a claim may be false of the new numbers, which are no less worth keeping


@click.command()
@click.argument("name")
@click.option(
    "--reason", required=True, help="Why the edit cannot change the results. Readers are shown this."
)
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    default=1e-9,
    show_default=True,
    help="The share by which a metric may differ.",
)
@click.option("--no-check", is_flag=True, help="Run nothing, and take your word for it.")
@click.option("--from", "old_name", metavar="OLD_NAME", help="The name that the experiment had.")
@config_file
def keep(
    project: Project, name: str, reason: str, tolerance: float, no_check: bool, old_name: str | None
) -> None:
    """Carry an experiment's results over an edit that should not matter.

    The quickest trial of each kind runs again, and must give the same metrics.
    """
    if not reason.strip():
        raise LabError("Say in --reason why the edit cannot change the results.")
    with open_session(project, Console(note), renews_records=True) as session:
        kept = Keeper(session.scheduler, Wish(name, reason.strip(), tolerance, not no_check, old_name)).keep()
    if kept.trials:
        note(f"Kept {kept.trials:,} trial{'s' * (kept.trials > 1)} of {name}. Checked: {kept.checked:,}.")
    else:
        note(f"Nothing to keep: the results of {name} hold.")


def _write(session: Session, experiments: Sequence[str], others: list[str] | None) -> None:
    """`others` are the functions, constants and notebooks to record. None stands for all."""
    names = {task: task.address.replace(":", ".") for task in session.asked}
    if unused := [name for name in others or () if name not in names.values()]:
        raise LabError(f"No page uses {unused[0]}, so there is nothing to record.")
    asked = {
        task: result for task, result in session.asked.items() if others is None or names[task] in others
    }
    for name in experiments:
        if all(result.file.format == RECORD for result in session.scheduler.trials(name).values()):
            note(
                f"The record of {name} holds, so nothing ran. Variables, packages and missing files do not "
                f"count: to measure with today's, run `live-lab record --force {name}`."
            )
    writer = RecordWriter(session.scheduler)
    written: list[Path] = [*map(writer.experiment, experiments), *writer.others(asked)]
    for path in written:
        note(f"Wrote {os.path.relpath(path, session.settings.root)}")
    if not written:
        note("No page uses any result, so there is nothing to record.")
