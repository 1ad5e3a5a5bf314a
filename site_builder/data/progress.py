"""How far the work behind a request has come."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    name: str
    done: int = 0
    total: int = 1
    seconds_left: float | None = None  # an estimate, where earlier trials allow one


class Pending(Exception):
    """The value is being computed. Ask again later."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(f"{progress.name} is not ready")
        self.progress = progress


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"
