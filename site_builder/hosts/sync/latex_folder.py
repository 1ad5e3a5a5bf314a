"""Fills a folder for a paper: results.tex, a .tex file for each table and a PDF for each figure."""

from collections.abc import Callable, Mapping
from pathlib import Path

from site_builder.content.captions import CaptionNumber
from site_builder.content.inline import Number
from site_builder.content.tables.table import Table
from site_builder.data.kinds import is_number
from site_builder.data.pictures import Picture
from site_builder.errors import LabError
from site_builder.hosts.sync.changes import Change
from site_builder.hosts.sync.exhibits import HOW_TO_NAME, Exhibit
from site_builder.hosts.sync.own_files import PictureFile, changes_in
from site_builder.renderers.latex.result_commands import definitions
from site_builder.renderers.latex.table import tabular
from site_builder.renderers.latex.text import escape, label, number

DEFINITIONS = "results.tex"
ROWS_ON_A_PAGE = 45


def latex_changes(folder: Path, exhibits: Mapping[str, Exhibit], warn: Callable[[str], None]) -> list[Change]:
    if not exhibits:
        raise LabError(f"Nothing on the site has an id.{HOW_TO_NAME}")
    files: dict[str, str | PictureFile] = {}
    values, captions = {}, {}
    for id, exhibit in exhibits.items():
        exhibit.check(warn)
        content = exhibit.content
        if isinstance(content, Number):
            values[id] = number(content.text) if is_number(content.value) else escape(content.text)
        elif isinstance(content, Table):
            captions[id] = exhibit.caption(label, _reference)
            files |= _table_files(exhibit, content, warn)
        else:
            captions[id] = exhibit.caption(label, _reference)
            files[f"{id}.pdf"] = exhibit.drawing(content, "pdf")
    return changes_in(folder, files | {DEFINITIONS: definitions(values, captions)})


def _table_files(exhibit: Exhibit, table: Table, warn: Callable[[str], None]) -> dict[str, str | PictureFile]:
    """The table's own file, and one for each picture in its cells."""
    name = f"{exhibit.id}.tex"
    if name == DEFINITIONS:
        raise exhibit.error(f"A table cannot have this id, since {DEFINITIONS} holds the numbers. Change it.")
    if len(table.printed.rows) > ROWS_ON_A_PAGE:
        warn(
            f"{name} has {len(table.printed.rows):,} rows. LaTeX cuts off a table that is longer than a page."
        )
    pictures: dict[str, PictureFile] = {}

    def picture_file(picture: Picture) -> str:
        file = f"picture-{Path(picture.file_name).stem}.pdf"
        pictures[file] = exhibit.drawing(picture, "pdf")
        return file

    return {name: tabular(table.printed, picture_file), **pictures}


def _reference(target: CaptionNumber) -> str:
    """A paper has its own numbering."""
    return rf"{target.kind}~\ref{{{target.id}}}"
