"""The `live-lab` command. Imports are lazy, so that each command starts quickly."""

from pathlib import Path
from typing import Any

import click

from site_builder.errors import LabError
from site_builder.hosts.cli.flags import config_file
from site_builder.hosts.cli.recording import keep, record
from site_builder.hosts.cli.runtime import runtime
from site_builder.hosts.cli.sessions import fail_on, note, open_session, open_survey, results_of
from site_builder.hosts.cli.sync import sync
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.project import Project
lazy from site_builder.engine.logs import printed_by
lazy from site_builder.hosts.cli.scaffold import write_starter
lazy from site_builder.hosts.diff import read, report
lazy from site_builder.renderers.export import to_csv, to_json

SITE = click.Path(exists=True, file_okay=False, path_type=Path)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LabError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands,
    commands=[keep, record, runtime, sync],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mkdocs-live-lab")
def main() -> None:
    """Documentation whose numbers come from code. To build or preview a site, use mkdocs."""


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Write a small starter site."""
    write_starter(folder)
    click.echo(f"Wrote a starter site to {folder}. To see it, run `mkdocs serve` there.")


@main.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Run trials again even if their results are stored.")
@config_file
def run(project: Project, names: tuple[str, ...], force: bool) -> None:
    """Run the missing trials of these experiments, or of all that pages use."""
    console = Console(note)
    if names:
        with open_session(project, console, force=force) as session:
            results_of(session, names, console)
    else:
        with open_survey(project, console, force=force) as (_, errors):
            fail_on(errors)
    note("All results are up to date.")


@main.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@config_file
def status(project: Project, names: tuple[str, ...]) -> None:
    """Say what would run, and why. Runs no trial."""
    console = Console(click.echo, progress=False)
    if names:
        with open_session(project, console, dry=True) as session:
            is_complete = len(results_of(session, names, console)) == len(set(names))
    else:
        with open_survey(project, console, dry=True) as (rendered_site, errors):
            fail_on(errors)
            is_complete = not rendered_site.pending
    if is_complete:
        click.echo("Nothing would run: all results are up to date.")


@main.command()
@click.argument("name")
@click.option("--format", "kind", type=click.Choice(["csv", "json"]), default="csv", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
@config_file
def export(project: Project, name: str, kind: str, as_json: bool) -> None:
    """Print an experiment's results: a row per trial. Missing trials run first."""
    console, failure = Console(note), None
    with open_session(project, console) as session:
        try:
            results = results_of(session, [name], console)[name]
        except LabError as error:
            if session.mixes_versions or not (finished := session.finished_results(name)):
                raise
            results, failure = finished, error
    text = to_json(results.outcomes) if as_json or kind == "json" else to_csv(results.outcomes)
    click.echo(text.encode(), nl=not text.endswith("\n"))  # as bytes: UTF-8 whatever the terminal's code page
    if failure:
        raise failure


@main.command()
@click.argument("name")
@click.argument("selection", metavar="[PARAMETER=VALUE]...", nargs=-1)
@config_file
def log(project: Project, name: str, selection: tuple[str, ...]) -> None:
    """Print what an experiment's trials, and their steps, printed, and where their workdir() is."""
    with open_session(project, Console(note), dry=True) as session:
        session.finish(lambda: session.experiment(name))
        logs = printed_by(session.scheduler, name, selection)
    for label, text in logs.items():
        click.echo(f"== {label}\n{text.rstrip()}".encode())
    if not logs:
        note(f"Nothing that {name} printed is stored.")


@main.command()
@click.argument("old_site", type=SITE)
@click.argument("new_site", type=SITE)
def diff(old_site: Path, new_site: Path) -> None:
    """Print as Markdown the published numbers that moved between two built sites."""
    click.echo(report(read(old_site), read(new_site)).encode(errors="replace"))


@main.command()
@click.option("--all", "everything", is_flag=True, help="Drop every result, used or not.")
@config_file
def clean(project: Project, everything: bool) -> None:
    """Drop the stored results that no page uses."""
    console = Console(lambda line: None, progress=False)
    if everything:
        with open_session(project, console, dry=True) as session:
            freed = session.clean(everything=True)
    else:
        with open_survey(project, console, dry=True) as (rendered_site, errors):
            if errors:
                raise LabError(
                    f"{report_of(errors)}\n\nNothing was dropped: a faulty page may hide what it uses."
                )
            if rendered_site.pending:
                raise LabError(
                    f"Nothing was dropped: {rendered_site.pending[0]} lacks results, "
                    "which may hide what else "
                    "it uses. Do `live-lab run` first, or `live-lab clean --all`."
                )
            freed = rendered_site.session.clean()
    click.echo(f"Freed {freed:,} bytes.")
