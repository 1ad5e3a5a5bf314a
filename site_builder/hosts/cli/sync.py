"""The command `live-lab sync`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import click

from site_builder.errors import LabError, suggest
from site_builder.hosts.cli.flags import config_file
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.project import Project
lazy from site_builder.engine.session import Session
lazy from site_builder.hosts.cli.survey import survey
lazy from site_builder.hosts.edition import Edition
lazy from site_builder.hosts.sync.changes import apply
lazy from site_builder.hosts.sync.targets import changes_for, check_target


@click.command()
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing, and fail if a target is behind the site.")
@click.option("--language", help="Which of a site's languages to copy from. By default, its main one.")
@config_file
def sync(project: Project, targets: tuple[Path, ...], check: bool, language: str | None) -> None:
    """Write what has an id into Markdown files, or into a folder for LaTeX."""
    for target in targets:
        check_target(target)
    note = partial(click.echo, err=True)
    console = Console(note)
    open_session = partial(Session, project.settings, report=console.report)
    with survey(project, open_session, console) as (site, errors):
        if errors:
            raise LabError(f"{report_of(errors)}\n\nNothing was written.")
        changes = changes_for(targets, _edition(site.editions, language), warn=note)
    if not changes:
        click.echo("All targets are up to date.")
    elif check:
        names = "".join(f"\n    {change.file}" for change in changes)
        raise LabError(f"These files are behind the site:{names}\nTo update them, run this without --check.")
    else:
        apply(changes)
        for change in changes:
            click.echo(f"{'Removed' if change.content is None else 'Wrote'} {change.file}")


def _edition(editions: Mapping[str, Edition], language: str | None) -> Edition:
    if language is None:
        return next(iter(editions.values()))
    if language not in editions:
        raise LabError(f"The site has no pages in the language {language!r}.{suggest(language, editions)}")
    return editions[language]
