"""How far the work behind a request has come."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    name: str
    done: int = 0
    total: int = 1


class Pending(Exception):
    """The value is being computed. Ask again later."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(f"{progress.name} is not ready")
        self.progress = progress
