"""What a number or a claim rests on: rows of experiments, and records."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from site_builder.content.averaging import failures_text
from site_builder.data.kinds import order
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.data.rows import Row, distinct, failure_of
from site_builder.data.selection import some

MOST_VALUES = 6  # of a parameter, in a pop-up
MOST_VERSIONS = 6


@dataclass(frozen=True)
class Source:
    """A selection of results that was read, or, without one, the value of a function or a constant."""

    results: Results | None = None
    recordings: tuple[Recording, ...] = ()


Basis = frozenset[Source]


class ReadLog:
    """Notes the sources that a page's expressions read, so that a number made by any filter has a basis."""

    def __init__(self, language: str = "en") -> None:
        self.language = language  # in which the page's numbers are written
        self.recordings: dict[Recording, None] = {}  # all that the page has asked for, in order
        self._watchers: list[set[Source]] = []

    def note(self, sources: Iterable[Source]) -> None:
        for watcher in self._watchers:
            watcher.update(sources)

    @contextmanager
    def watching(self) -> Iterator[set[Source]]:
        """Gives the set to which the sources are added that are read meanwhile."""
        self._watchers.append(set())
        try:
            yield self._watchers[-1]
        finally:
            self._watchers.pop()

    @property
    def outdated(self) -> list[Recording]:
        return [recording for recording in self.recordings if recording.outdated]


def recordings_of(basis: Iterable[Source]) -> list[Recording]:
    found = {recording for source in basis for recording in source.recordings}
    return sorted(found, key=lambda recording: recording.name)


def is_outdated(basis: Iterable[Source]) -> bool:
    return any(recording.outdated for source in basis for recording in source.recordings)


def lacks_trials(basis: Iterable[Source]) -> bool:
    return any(source.results is not None and source.results.failed for source in basis)


def rows_lines(basis: Iterable[Source]) -> list[str]:
    """For each experiment, a line such as "Rests on 6 of the 18 rows of sweep (width=2)"."""
    selections: dict[Results, list[Results]] = {}
    for source in basis:
        if source.results is not None:
            selections.setdefault(source.results.whole, []).append(source.results)
    return sorted(_rows_line(whole, parts) for whole, parts in selections.items())


def recording_lines(recordings: Iterable[Recording]) -> list[str]:
    lines = []
    for recording in recordings:
        date = f" on {recording.date}" if recording.date else ""  # a constant has none
        named, others = recording.versions[:MOST_VERSIONS], recording.versions[MOST_VERSIONS:]
        versions = f" with {', '.join(named)}" if named else ""
        versions += f" and {len(others)} more" if others else ""
        processor = f", on {recording.processor}" if recording.processor else ""
        lines.append(f"{recording.name} was recorded{date}{versions}{processor}")
        lines += [f"Kept through an edit: {reason}" for reason in recording.kept]
        if recording.outdated:
            lines.append(f"Older than the code: {recording.outdated}")
    return lines


def _rows_line(whole: Results, parts: list[Results]) -> str:
    if whole in parts:
        parts, outcomes, failed = [], whole.outcomes, whole.failed
    else:
        outcomes = list({id(row): row for part in parts for row in part.outcomes}.values())
        failed = [row for row in outcomes if failure_of(row)]
    count, total = len(outcomes) - len(failed), len(whole.outcomes) - len(whole.failed)
    share = "the only row" if total == 1 else f"all {total:,} rows"
    if count < total:
        share = f"{count:,} of the {total:,} rows"
    names = {name for part in parts for name, _ in part.selection}
    narrowed = "; ".join(filter(None, (_narrowed(name, outcomes, whole) for name in sorted(names))))
    line = f"Rests on {share} of {whole} ({narrowed})" if narrowed else f"Rests on {share} of {whole}"
    return f"{line}. {failures_text(failed)}" if failed else line


def _narrowed(name: str, rows: list[Row], whole: Results) -> str:
    """The values that the rows have in this column, unless those are all that there are."""
    read = sorted(distinct(row[name] for row in rows if name in row), key=order)
    return f"{name}={some(read, MOST_VALUES)}" if len(read) < len(whole.levels(name)) else ""
