"""How commands get at results."""

import contextlib
import functools
from collections.abc import Sequence

import click

from site_builder.data.progress import Pending
from site_builder.errors import LabError
from site_builder.hosts.console import Console, report_of
from site_builder.hosts.project import Project
lazy from site_builder.data.results import Results
lazy from site_builder.engine.session import Session
lazy from site_builder.hosts.cli.survey import survey
lazy from site_builder.hosts.rendered_site import RenderedSite


def note(line: str) -> None:
    click.echo(line, err=True)


def open_session(project: Project, console: Console, **mode: bool) -> Session:
    return Session(project.settings, report=console.report, **mode)


def open_survey(
    project: Project, console: Console, **mode: bool
) -> contextlib.AbstractContextManager[tuple[RenderedSite, list[str]]]:
    return survey(project, functools.partial(open_session, project, console, **mode), console)


def results_of(session: Session, names: Sequence[str], console: Console) -> dict[str, Results]:
    """Asks for all of them before it waits, so that their trials run together. A dry run leaves some out."""
    found: dict[str, Results] = {}
    errors: dict[str, str] = {}
    settled = None
    while settled != session.settled:
        settled = session.settled
        for name in (name for name in names if name not in found and name not in errors):
            try:
                with contextlib.suppress(Pending):
                    found[name] = session.results(name)
            except LabError as error:
                errors[name] = str(error)
        console.wait(session)
    fail_on(list(dict.fromkeys(errors.values())))
    if cause := session.mixes_versions:
        raise LabError(f"While the trials ran, {cause}, so the results may mix two versions. Try again.")
    for warning in session.warnings:
        note(f"Warning: {warning}")
    return found


def fail_on(errors: list[str]) -> None:
    if errors:
        raise LabError(report_of(errors))
