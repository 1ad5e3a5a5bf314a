"""How long trials will take, from how long they took before."""

import statistics
import threading
from collections.abc import Mapping, Sequence

from site_builder.data.progress import Progress
from site_builder.engine.store.cache import StoredResult


class Estimates:
    """A trial that has never run is taken to be like the others."""

    def __init__(self, keys: Sequence[str], earlier: Mapping[str, list[StoredResult]]) -> None:
        took = {key: results[0].details.get("seconds") for key, results in earlier.items()}
        known = {key: seconds for key, seconds in took.items() if seconds is not None}
        self._open = {key: known.get(key) for key in keys}
        self._known_left = sum(seconds for seconds in self._open.values() if seconds is not None)
        self._unknown_left = sum(seconds is None for seconds in self._open.values())
        self._typical = statistics.fmean(known.values()) if known else None
        self._longest = max((seconds or self._typical or 0 for seconds in self._open.values()), default=0)
        self._finished = 0
        self._lock = threading.Lock()

    def longest_first(self) -> list[str]:
        """So that no core is left with a long trial at the end. Those within a second keep their order."""
        return sorted(self._open, key=lambda key: -int(self._open[key] or self._typical or 0))

    def finish(self, key: str, seconds: float) -> None:
        with self._lock:
            expected = self._open.pop(key)
            self._known_left -= expected or 0
            if expected is None:
                self._unknown_left -= 1
                self._finished += 1
                self._typical = (self._typical or 0) + (seconds - (self._typical or 0)) / self._finished

    def seconds_left(self, workers: int) -> float | None:
        if self._unknown_left and self._typical is None:
            return None
        total = self._known_left + self._unknown_left * (self._typical or 0)
        return max(total / max(min(workers, len(self._open)), 1), min(total, self._longest), 0)

    def progress(self, name: str, total: int, workers: int) -> Progress:
        with self._lock:
            return Progress(name, total - len(self._open), total, self.seconds_left(workers))
