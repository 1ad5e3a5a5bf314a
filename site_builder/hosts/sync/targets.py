"""What each target of `live-lab sync` is, and what must change in it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from site_builder.errors import LabError
from site_builder.hosts.edition import Edition
from site_builder.hosts.sync.changes import Change
from site_builder.hosts.sync.exhibits import exhibits_of
from site_builder.hosts.sync.latex_folder import latex_changes
from site_builder.hosts.sync.markdown_file import markdown_changes
from site_builder.hosts.sync.regions import MarkdownFile

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".qmd", ".rmd")


def check_target(target: Path) -> None:
    """Refuses a slip before any trial runs."""
    with _reading(target):
        if target.is_dir():
            return
        if target.suffix.lower() not in MARKDOWN_SUFFIXES:
            if target.exists() or target.suffix[1:].isalpha():
                advice = "For a paper, name a folder such as paper/results."
                raise LabError(f"{target} is neither a Markdown file nor a folder. {advice}")
        elif target.is_file():
            MarkdownFile(target)  # raises if its regions are faulty
        else:
            raise LabError(f"There is no file {target}. Write it first, with a region for each result.")


def changes_for(targets: Sequence[Path], edition: Edition, warn: Callable[[str], None]) -> list[Change]:
    exhibits = exhibits_of(edition)
    distinct = {target.resolve(): target for target in targets}
    changes = []
    for target in distinct.values():
        with _reading(target):
            changes_of = markdown_changes if target.is_file() else latex_changes
            changes += changes_of(target, exhibits, warn)
    return changes


@contextmanager
def _reading(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LabError(f"Cannot read {error.filename or target}: {error.strerror}.") from None
