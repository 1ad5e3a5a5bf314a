"""Works through an experiment's missing trials in threads, and sums up their failures."""

import contextvars
import threading
from collections.abc import Callable, Sequence

from site_builder.errors import LabError, TaskFailed

MAX_FAILURES = 5  # an experiment stops after this many failed trials


def sweep(name: str, keys: Sequence[str], run: Callable[[str], None], width: int) -> None:
    """The threads are daemons, unlike an executor's, so that Ctrl-C never waits for them."""
    todo, lock = iter(keys), threading.Lock()
    failures: list[BaseException] = []

    def take() -> str | None:
        with lock:
            return next(todo, None) if len(failures) < MAX_FAILURES else None

    def work() -> None:
        for key in iter(take, None):
            try:
                run(key)
            except BaseException as error:
                failures.append(error)

    contexts = [contextvars.copy_context() for _ in keys[:width]]
    threads = [threading.Thread(target=context.run, args=[work], daemon=True) for context in contexts]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failures:
        raise _summary(failures, len(list(todo)), name)


def _summary(failures: list[BaseException], untried: int, name: str) -> BaseException:
    """Trials that fail in the same way share one traceback."""
    if fault := next((error for error in failures if not isinstance(error, LabError)), None):
        return fault
    by_cause: dict[str, list[str]] = {}
    for message in sorted(set(map(str, failures))):
        first, _, rest = message.partition("\n")
        by_cause.setdefault(rest, []).append(first)
    lines = [line for cause, firsts in by_cause.items() for line in (*firsts, cause) if line]
    if untried:
        lines.append(f"{untried:,} more trials of {name} were not tried.")
    return TaskFailed("\n".join(lines))
