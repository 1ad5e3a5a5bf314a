"""Works through an experiment's missing trials in threads, and sums up their failures."""

import contextvars
import random
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from site_builder.engine.execution.seats import Closed
from site_builder.errors import LabError, TaskFailed

SUSPECT_AFTER = 5  # failures with no success: other parts of the grid are tried next
GIVE_UP_AFTER = 25  # failures with no success, once every arm has been tried
MOST_ARMS = 100  # a parameter with more values than this is a scale, and not a set of arms
SHOWN = 10  # trials per cause
RECRUIT_SECONDS = 1


class Crew:
    """The threads that all sweeps share, so that their number follows the workers and not the experiments."""

    def __init__(self, size: Callable[[], int]) -> None:
        self._size, self._busy = size, 0
        self._lock = threading.Lock()

    def start(self, work: Callable[[], None], even_if_full: bool) -> threading.Thread | None:
        def run() -> None:
            try:
                work()
            finally:
                with self._lock:
                    self._busy -= 1

        with self._lock:
            if self._busy >= self._size() and not even_if_full:
                return None
            self._busy += 1
        thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
        thread.start()
        return thread


class Sweep:
    """`points` are the trials to run, by key. With `has_success`, some trial is known to work."""

    def __init__(
        self, points: Mapping[str, Mapping[str, Any]], run: Callable[[str], None], has_success: bool
    ) -> None:
        self._points, self._run, self._has_success = points, run, has_success
        self._todo = deque(points)
        self._failures: list[BaseException] = []
        self._give_up_after = GIVE_UP_AFTER
        self._is_stopped = False
        self._lock = threading.Lock()

    def complete(self, name: str, crew: Crew) -> None:
        threads: list[threading.Thread] = []
        while True:
            threads = [thread for thread in threads if thread.is_alive()]
            wanted = 0 if self._is_stopped else len(self._todo)
            while wanted and (thread := crew.start(self._work, even_if_full=not threads)):
                threads.append(thread)
                wanted -= 1
            if not threads:
                break
            threads[0].join(RECRUIT_SECONDS)
        if self._failures:
            raise _summary(self._failures, len(self._todo), name)

    def _work(self) -> None:
        while (key := self._take()) is not None:
            try:
                self._run(key)
                self._has_success = True
            except BaseException as error:
                self._fail(error)

    def _take(self) -> str | None:
        with self._lock:
            return self._todo.popleft() if self._todo and not self._is_stopped else None

    def _fail(self, error: BaseException) -> None:
        with self._lock:
            self._failures.append(error)
            count = 0 if self._has_success else len(self._failures)
            if count == SUSPECT_AFTER:
                self._spread_out()
            is_fatal = isinstance(error, Closed) or not isinstance(error, LabError)
            self._is_stopped |= is_fatal or count >= self._give_up_after

    def _spread_out(self) -> None:
        """Puts first a trial of each arm, and the rest in no order."""
        keys = random.Random(0).sample(list(self._todo), len(self._todo))
        arms: dict[str, dict[str, str]] = {}
        for key in keys:
            for name, value in self._points[key].items():
                arms.setdefault(name, {}).setdefault(repr(value), key)
        firsts = {
            key: None for values in arms.values() if len(values) <= MOST_ARMS for key in values.values()
        }
        self._todo = deque({**firsts, **dict.fromkeys(keys)})
        self._give_up_after = max(GIVE_UP_AFTER, SUSPECT_AFTER + len(firsts) + 1)


def _summary(failures: Sequence[BaseException], untried: int, name: str) -> BaseException:
    """Trials that fail in the same way share one traceback."""
    if fault := next((error for error in failures if not isinstance(error, LabError)), None):
        return fault
    by_cause: dict[str, list[str]] = {}
    for message in sorted(set(map(str, failures))):
        heading, _, cause = message.partition("\n")
        by_cause.setdefault(cause, []).append(heading)
    lines: list[str] = []
    for cause, headings in list(by_cause.items())[:SHOWN]:
        more = [f"and {len(headings) - SHOWN:,} more:"] if len(headings) > SHOWN else []
        lines += filter(None, [*headings[:SHOWN], *more, cause])
    if len(by_cause) > SHOWN:
        lines.append(f"Trials failed in {len(by_cause) - SHOWN:,} more ways.")
    if untried:
        lines.append(f"{untried:,} more trials of {name} were not tried.")
    return TaskFailed("\n".join(lines))
