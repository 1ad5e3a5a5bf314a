"""Times a preview, from a save until the server answers with it."""

import contextlib
import time

import psutil

from tests.benchmarks.measuring import Cost, family

POLL = 0.005  # seconds between requests
PATIENCE = 120  # seconds
IDLE_SPELL = 0.3  # seconds
IDLE_SHARE = 0.2  # of one core, which watching files stays well below


def wait_for(server, path, words):
    deadline = time.monotonic() + PATIENCE
    while words.encode() not in server.html(path):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The preview never showed {words!r}.\n{server.log[-3000:]}")
        time.sleep(POLL)


def wait_until_idle(server):
    def seconds_used():
        with contextlib.suppress(psutil.Error):
            return sum(sum(process.cpu_times()[:4]) for process in family(server.process.pid))
        return float("nan")  # a process has just ended, so there was work

    def is_idle():
        before = seconds_used()
        time.sleep(IDLE_SPELL)
        return seconds_used() - before < IDLE_SHARE * IDLE_SPELL

    server.until(is_idle)


def timed_save(server, file, text, path, words):
    """Saves the file with this text, and waits for the page at `path` to hold the words."""
    start = time.perf_counter()
    file.write_text(text, "utf-8")
    wait_for(server, path, words)
    return Cost(time.perf_counter() - start)


def prose_edit(server, file, path):
    words = f"Edit{time.monotonic_ns()}"
    text = file.read_text("utf-8").replace("Some prose", f"Some prose {words}", 1)
    return timed_save(server, file, text, path, words)
