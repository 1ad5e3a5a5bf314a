"""Times a preview, from a save until the server answers with it."""

import contextlib
import time

import psutil

from tests.benchmarks.measuring import Cost, family

LEAST_PAUSE = 0.004  # seconds between requests
PAUSE_SHARE = 0.05  # of the wait so far, so that asking does not take a core from the work
PATIENCE = 300  # seconds
IDLE_SPELL = 0.3  # seconds
IDLE_SHARE = 0.2  # of one core, which watching files stays well below


def wait(server, condition):
    start = time.monotonic()
    while not condition():
        waited = time.monotonic() - start
        if waited > PATIENCE or server.process.poll() is not None:
            raise TimeoutError(f"The preview has ended, or is stuck.\n{server.log[-3000:]}")
        time.sleep(max(LEAST_PAUSE, PAUSE_SHARE * waited))


def wait_for(server, path, words):
    wait(server, lambda: "Serving " in server.log and words.encode() in server.html(path))


def wait_until_idle(server):
    def seconds_used():
        with contextlib.suppress(psutil.Error):
            return sum(sum(process.cpu_times()[:4]) for process in family(server.process.pid))
        return float("nan")  # a process has just ended, so there was work

    def is_idle():
        before = seconds_used()
        time.sleep(IDLE_SPELL)
        return seconds_used() - before < IDLE_SHARE * IDLE_SPELL

    wait(server, is_idle)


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
