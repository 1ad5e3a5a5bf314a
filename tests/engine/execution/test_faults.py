"""Whatever goes wrong, the message names the cause, finished trials are kept, and the next build is right."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP

# The trial of width 2 starts a child and waits until the test opens the gate.
GATED = """
    import os, subprocess, sys, time
    def gate(width):
        if width == 2 and os.system("test -e ../open"):
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
            ran(f"waiting:{os.getpid()}:{child.pid}")
            while os.system("test -e ../open"):
                time.sleep(0.05)
        return 0
    """


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def start_build(bench, *command, **options):
    bench.log.touch()
    bench.write({"mkdocs.yml": "site_name: T\nplugins: [{live-lab: {workers: 1}}]"})
    command = [sys.executable, "-P", "-m", *(command or ("mkdocs", "build"))]
    return subprocess.Popen(command, cwd=bench.root, stderr=subprocess.PIPE, text=True, **options)


def waiting_processes(bench):
    word = until(lambda: next((each for each in bench.ran() if each.startswith("waiting")), None))
    return [psutil.Process(int(pid)) for pid in word.split(":")[1:]]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def failure(bench, **settings):
    with pytest.raises(LabError) as caught:
        bench.run(**settings)
    return str(caught.value)


@pytest.mark.parametrize(
    ("victim", "how", "command"),
    [
        ("build", signal.SIGINT, ("mkdocs", "build")),
        ("build", signal.SIGINT, ("site_builder", "run")),
        ("build", signal.SIGKILL, ("mkdocs", "build")),
        ("worker", signal.SIGKILL, ("mkdocs", "build")),
    ],
)
def test_a_build_that_is_ended_leaves_no_process_and_keeps_finished_trials(bench, victim, how, command):
    bench.demo("gate(width)", GATED).replace(EXP, "[1, 2]", "[1]")
    bench.run()
    bench.replace(EXP, "[1]", "[1, 2]")
    build = start_build(bench, *command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    worker, child = waiting_processes(bench)
    (build if victim == "build" else worker).send_signal(how)
    log = build.communicate(timeout=30)[1]  # the gated trial would never end by itself
    assert build.returncode != 0
    assert "Traceback" not in log
    assert victim == "build" or "demo(width=2) ended its process (signal 9" in log
    until(lambda: is_gone(worker) and is_gone(child), 10)
    bench.write({"../open": ""})
    run = bench.run()
    assert (run.scores, run.trials) == ([1, 2], 1)


def test_a_full_disk_is_named_and_the_next_build_is_right(bench):
    import resource

    bench.demo("0", "").replace(EXP, "[1, 2]", "range(300)")
    bench.replace("lab/log.py", "    with open", "    if what != 'trial':\n     with open")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    build = start_build(bench, "site_builder", "run", preexec_fn=fill_disk)
    log = build.communicate(timeout=60)[1]
    assert build.returncode != 0
    assert "The cache folder cannot be written" in log
    assert "Traceback" not in log
    run = bench.run()
    assert run.scores == list(range(300))
    assert 0 < int(run.said.split()[0]) < 300


DAMAGE = {
    "emptied": lambda data, rng: b"",
    "cut short": lambda data, rng: data[: -rng.randint(1, 3)],
    "noise": lambda data, rng: rng.randbytes(len(data)),
    "a digit changed": lambda data, rng: data.replace(b'"score":1', b'"score":7').replace(b"K\x0a", b"K\x0b"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_store_costs_only_time(bench, name):
    bench.demo("teacher()", "@step\ndef teacher():\n    return 10").run()
    for file in sorted(bench.cache.rglob("*")):
        if file.is_file():
            file.write_bytes(DAMAGE[name](file.read_bytes(), random.Random(0)))
    run = bench.run()
    assert (run.scores, run.trials > 0) == ([11, 12], True)
    assert bench.run().trials == 0


def test_two_builds_share_a_cache_at_once(bench):
    bench.demo("teacher()", "@step\ndef teacher():\n    return 10").replace(EXP, "[1, 2]", "range(200)")
    builds = [start_build(bench, "mkdocs", "build", "-d", f"../site{n}") for n in range(2)]
    assert [(build.communicate(timeout=60), build.returncode)[1] for build in builds] == [0, 0]
    assert all("109.5" in (bench.root.parent / f"site{n}/index.html").read_text() for n in range(2))
    run = bench.run()
    assert (run.scores, run.trials) == (list(range(10, 210)), 0)


@pytest.mark.parametrize("path", ["lab/late.py", "lab/k.txt"])
def test_a_file_saved_during_a_run_never_gets_the_old_result(bench, path):
    top = """
        import os, time
        def f():
            k = int(open("lab/k.txt").read())
            ran("waiting")
            while not os.path.exists("/proc/self/cwd/../open"):
                time.sleep(0.02)
            from lab.late import K
            return K + k
        """
    bench.demo("f()", top, files={"lab/late.py": "K = 10", "lab/k.txt": "10"})
    build = start_build(bench)
    until(lambda: "waiting" in bench.ran())
    bench.replace(path, "10", "20")
    bench.write({"../open": ""})
    assert (build.communicate(timeout=60), build.returncode)[1] == 0
    published = bench.project.page().select_one("[role=main]").get_text()
    assert ("31.5" if path.endswith("txt") else "21.5") in published  # never one old trial and one new
    assert bench.run().scores == [31, 32]


def test_a_trial_past_its_time_limit_is_named(bench):
    bench.demo("width == 2 and time.sleep(60)", "import time", ", timeout=1")
    assert "demo(width=2) passed its time limit of 1 s" in failure(bench)
    bench.replace(EXP, "timeout=1", "timeout=2")
    failure(bench)
    assert bench.ran() == ["trial"]


def test_waiting_for_a_step_is_not_on_the_trials_clock(bench):
    top = "import time\n@step\ndef slow():\n    time.sleep(3)\n    return 0"
    assert bench.demo("slow()", top, ", timeout=2").run().scores == [1, 2]


@pytest.mark.parametrize(
    ("expr", "says"),
    [
        ("os._exit(3)", "demo(width=2) ended its process (exit status 3)"),
        ("ctypes.string_at(0)", "demo(width=2) ended its process (signal 11"),
        ("sys.exit(0)", "SystemExit"),
        ("input()", "EOFError"),
        ("os.fork() and os._exit(4) or time.sleep(60)", "exit status 4"),
    ],
)
def test_a_trial_that_ends_its_process_is_named(bench, expr, says):
    bench.demo(f"width == 2 and ({expr})", "import ctypes, os, sys, time")
    assert says in failure(bench)


def test_a_failure_shows_the_authors_frames_only_and_is_never_stored(bench):
    bench.demo("width == 2 and parse()", "import json\ndef parse():\n    return json.loads('{')")
    message = failure(bench)
    assert message.splitlines()[0] == "demo(width=2) failed:"
    assert [line.strip() for line in message.splitlines() if "File" in line] == [
        'File "lab/exp.py", line 13, in demo',
        'File "lab/exp.py", line 5, in parse',
    ]
    assert failure(bench) == message
    assert bench.ran() == ["trial"]


def test_an_experiment_that_keeps_failing_stops_early(bench):
    bench.demo("1 / 0").replace(EXP, "[1, 2]", "range(1000)")
    message = failure(bench)
    assert message.count("ZeroDivisionError") == 1
    assert "more trials of demo were not tried" in message


def test_a_step_that_fails_is_tried_once(bench):
    bench.demo("teacher()", "@step\ndef teacher():\n    ran('step')\n    return 1 / 0")
    assert failure(bench, workers=2).count("teacher() failed") == 1
    assert bench.ran().count("step") == 1


def test_a_result_that_rests_on_a_failed_step_is_not_stored(bench):
    top = (
        "@step\ndef g():\n    return 10 / 0\ndef f():\n    try:\n"
        "        return g()\n    except Exception:\n        return 0"
    )
    assert bench.demo("f()", top).run().scores == [1, 2]
    bench.replace(EXP, "/ 0", "/ 1")
    assert bench.run().scores == [11, 12]


@pytest.mark.parametrize(
    ("expr", "says"),
    [
        ("a() if width == 1 else b()", "cycle"),
        ("results('demo').mean('score')", "cycle: demo → demo"),
        ("down(99)", "nested more than"),
    ],
)
def test_a_cycle_is_an_error(bench, expr, says, monkeypatch):
    monkeypatch.setattr("site_builder.engine.once.MAX_DEPTH", 5)
    top = (
        "@step\ndef a():\n    return b()\n@step\ndef b():\n"
        "    return a()\n@step\ndef down(n):\n    return down(n - 1)"
    )
    assert says in failure(bench.demo(expr, top), workers=2)


def test_what_a_trial_prints_stays_out_of_standard_output(bench):
    bench.demo("print('noise') or os.write(1, b'more') * 0", "import os")
    done = bench.project.live_lab("export", "demo")
    assert done.stdout.split() == ["width,score", "1,1", "2,2"]
    assert "noise" in done.stderr


def test_nothing_stored_or_published_holds_a_secret_or_an_absolute_path(bench):
    outside = bench.root.parent / "outside.txt"
    outside.write_text("1")
    bench.project.env["TOKEN"] = "hunter2-hunter2"
    top = f"import os\n@step\ndef s():\n    return int(open({str(outside)!r}).read())"
    bench.demo("len(os.environ['TOKEN']) + s() + os.system('true')", top).project.build()
    files = [file for top in (".cache", "site") for file in (bench.root / top).rglob("*") if file.is_file()]
    for secret in ("hunter2", os.fspath(bench.root.parent), sys.prefix):
        assert not [file for file in files if secret.encode() in file.read_bytes()]


@pytest.mark.parametrize("line", ["", "from live_lab import experiment"])
def test_an_experiment_whose_decorator_is_not_imported_is_pointed_at(bench, line):
    bench.write({EXP: f"{line}\n@experiment\ndef demo(): ..."})
    with pytest.raises(LabError, match=r"lab/exp\.py:3 is not Live Lab's\. Write `from site_builder import"):
        bench.run()


def test_a_missing_lab_folder_is_named(project):
    assert "/lab/, which does not exist" in project.live_lab("run", "demo").stderr
