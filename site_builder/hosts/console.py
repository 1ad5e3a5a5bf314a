"""Shows what runs: a bar on a terminal, and plain lines anywhere else."""

import os
import sys
import time
from collections.abc import Callable

lazy from rich import console, progress
lazy from rich.progress import Progress, TaskID

from site_builder.data.progress import Progress as Work
from site_builder.data.progress import duration
lazy from site_builder.engine.session import Session

TICK = 0.2  # seconds between looks at the work
LINE_INTERVAL = 10.0


def report_of(errors: list[str]) -> str:
    return "\n\n".join([f"Live Lab found {len(errors)} error{'s' * (len(errors) > 1)}:", *errors])


class Console:
    def __init__(self, say: Callable[[str], object], *, progress: bool = True) -> None:
        self._say, self._shows_progress = say, progress
        self._has_terminal = progress and sys.stderr.isatty() and not os.environ.get("CI")
        self._bar: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._said: int | None = None  # how many trials were done, in the last line
        self._next_line = 0.0

    def report(self, line: str) -> None:
        """Safe to call from any thread, also while the bar is drawn."""
        if bar := self._bar:
            bar.console.print(line, markup=False, highlight=False, emoji=False)
        else:
            self._say(line)

    def wait(self, session: Session, tick: Callable[[], object] = lambda: None) -> None:
        """Returns when all work has ended. `tick` is called now and then, and may start more."""
        self._next_line = time.monotonic() + LINE_INTERVAL / 5
        try:
            while not session.wait(TICK):
                tick()
                if self._has_terminal:
                    self._draw(session)
                elif self._shows_progress and time.monotonic() > self._next_line:
                    self._write(session)
        finally:
            if self._bar:
                self._bar.stop()
            self._bar, self._tasks = None, {}
        if self._said is not None:
            self._write(session)

    def _write(self, session: Session) -> None:
        """One line for all experiments, since they share the workers."""
        self._next_line = time.monotonic() + LINE_INTERVAL
        sweeps = [work for work in session.progress() if work.total > 1]
        done, total = sum(work.done for work in sweeps), sum(work.total for work in sweeps)
        if sweeps and done != self._said and (done < total or self._said is not None):
            name = sweeps[0].name if len(sweeps) == 1 else f"{len(sweeps)} experiments"
            self._say(", ".join(filter(None, [f"{name}: {done:,} of {total:,} done", _time_left(sweeps)])))
            self._said = done

    def _draw(self, session: Session) -> None:
        """The time left stands beside the first bar, and is for them all."""
        bar = self._bar = self._bar or _start_bar()
        left = _time_left(everything := session.progress())
        for work in everything:
            if work.name not in self._tasks:
                self._tasks[work.name] = bar.add_task(work.name, left="")
            is_open = work.done < work.total
            bar.update(
                self._tasks[work.name], completed=work.done, total=work.total, visible=is_open, left=left
            )
            left = "" if is_open else left
        bar.refresh()


def _time_left(everything: list[Work]) -> str:
    """Each estimate takes its experiment to have all the workers, so they add up."""
    estimates = [work.seconds_left for work in everything if work.done < work.total and work.total > 1]
    seconds = sum(filter(None, estimates))
    return f"{'over' if None in estimates else 'about'} {duration(seconds)} left" if seconds >= 1 else ""


def _start_bar() -> Progress:
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.start()
    return bar
