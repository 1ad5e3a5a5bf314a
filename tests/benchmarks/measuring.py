"""Times whole commands, as a user meets them."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass

import psutil

LONGEST_COMMAND = 600  # seconds
SAMPLING_PAUSE = 0.05  # seconds between looks at the memory, at least
SAMPLING_SHARE = 0.02  # of one core, at most
MKDOCS_BUILD = (sys.executable, "-m", "mkdocs", "build")
LIVE_LAB = (sys.executable, "-m", "site_builder")


@dataclass(frozen=True)
class Effort:
    """A quick run shows that a benchmark works, and its figures mean nothing."""

    quick: bool

    def rounds(self, full=3):
        return 1 if self.quick else full

    def size(self, full):
        return max(2, full // 20) if self.quick else full


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None = None  # the peak of all its processes together


class CommandFailed(Exception):
    pass


def run(project, *command):
    """Runs a command in the project, and gives its cost. It must pass."""
    command = list(map(str, command))
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=project.root, env=project.env, stdout=log, stderr=log)
        deadline = threading.Timer(LONGEST_COMMAND, process.kill)  # `wait` with a timeout would only poll
        deadline.daemon = True
        deadline.start()
        with memory_samples(process.pid) as samples:
            status = process.wait()
            seconds = time.perf_counter() - start
        deadline.cancel()
        if status:
            log.seek(0)
            raise CommandFailed(f"{' '.join(command)}\n{log.read().decode(errors='replace')[-3000:]}")
    return Cost(seconds, max(samples, default=None))


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def megabytes(pid):
    """Of a process and all below it. Where the system can tell, a page that forks share counts once."""
    total = 0
    for process in family(pid):
        with contextlib.suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


@contextlib.contextmanager
def memory_samples(pid):
    samples, ended = [], threading.Event()

    def sample():
        pause = SAMPLING_PAUSE
        while not ended.wait(pause):
            start = time.thread_time()
            with contextlib.suppress(psutil.Error):
                samples.append(megabytes(pid))
            pause = max(SAMPLING_PAUSE, (time.thread_time() - start) / SAMPLING_SHARE)

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        ended.set()


def summary(costs):
    """The metrics of a row: the median time, the longest, and the most memory."""
    seconds = [cost.seconds for cost in costs]
    sizes = [cost.megabytes for cost in costs if cost.megabytes]
    return {
        "seconds": round(statistics.median(seconds), 4),
        "slowest": round(max(seconds), 4),
        "rounds": len(costs),
    } | ({"megabytes": round(max(sizes), 1)} if sizes else {})


def in_turns(case, contestants, rounds):
    """A row for each contestant. They take turns, so that a slow minute of the machine hits them all."""
    turns = [{name: measure() for name, measure in contestants.items()} for _ in range(rounds)]
    return [
        {"case": case, "contestant": name, **summary([turn[name] for turn in turns])} for name in contestants
    ]
