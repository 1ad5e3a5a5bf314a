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
        self._said: dict[str, int] = {}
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
        if self._said:
            self._write(session)

    def _write(self, session: Session) -> None:
        self._next_line = time.monotonic() + LINE_INTERVAL
        for work in session.progress():
            is_news = self._said.get(work.name) != work.done and (
                work.name in self._said or work.done < work.total
            )
            if is_news and work.total > 1:
                left = f", {_time_left(work)}" if _time_left(work) else ""
                self._say(f"{work.name}: {work.done:,} of {work.total:,} done{left}")
                self._said[work.name] = work.done

    def _draw(self, session: Session) -> None:
        bar = self._bar = self._bar or _start_bar()
        for work in session.progress():
            if work.name not in self._tasks:
                self._tasks[work.name] = bar.add_task(work.name, left="")
            bar.update(
                self._tasks[work.name],
                completed=work.done,
                total=work.total,
                visible=work.done < work.total,
                left=_time_left(work),
            )
        bar.refresh()


def _time_left(work: Work) -> str:
    is_known = work.seconds_left and work.seconds_left >= 1 and work.done < work.total
    return f"about {duration(work.seconds_left or 0)} left" if is_known else ""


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
