"""The option that every command on a project takes."""

from pathlib import Path

import click

from site_builder.hosts.project import Project

config_file = click.option(
    "-f",
    "--config-file",
    "project",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=lambda context, option, file: Project.load(file),
    help="The project's mkdocs.yml. By default, the nearest one from here upwards.",
)
