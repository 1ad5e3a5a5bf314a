"""Trials that cost hours: partial results, time in view, what was printed, and GPUs."""

import pytest

from site_builder.engine.execution.machine import quotas
from site_builder.errors import LabError
from tests.engine.bench import EXP

FIT = """
    def fit(width):
        print("fitting", width)
        if width == 2:
            raise MemoryError("too wide")
        return 0
    """


def test_a_tolerated_exception_is_stored_for_as_long_as_it_is_tolerated(bench):
    bench.demo("fit(width)", FIT, ", tolerate=[MemoryError]").run()
    with bench.lab() as lab:
        [failed] = lab.finish(lambda: lab.results("demo")).failed
    assert (failed["width"], str(failed["(failed)"])) == (2, "MemoryError: too wide")
    assert bench.run().ran == []
    bench.replace(EXP, "[MemoryError]", "[KeyError]")
    with pytest.raises(LabError, match="MemoryError: too wide"):
        bench.run()
    assert bench.ran() == ["trial"]


def test_one_arms_failures_do_not_stop_the_others(bench):
    bench.demo("1 / (width - 1)").replace(EXP, "WIDTHS}", 'WIDTHS, "seed": range(40)}')
    with pytest.raises(LabError, match="and 30 more"):
        bench.run()
    done = bench.project.live_lab("export", "demo")
    assert done.returncode == 1
    assert done.stdout.split()[1:] == [f"2,{seed},3.0" for seed in range(40)]


def test_what_trials_printed_can_be_read_afterwards_also_if_they_failed(bench):
    with pytest.raises(LabError):
        bench.demo("fit(width)", FIT).run()
    assert (
        bench.project.live_lab("log", "demo").stdout
        == "== demo(width=1)\nfitting 1\n== demo(width=2)\nfitting 2\n"
    )
    assert bench.project.live_lab("log", "demo", "width=2").stdout == "== demo(width=2)\nfitting 2\n"


def test_long_trials_start_first_and_status_estimates_the_time(bench):
    bench.demo("ran(f'w{width}') or time.sleep(1.1 * (width == 9)) or 0", "import time")
    bench.replace(EXP, "[1, 2]", "range(10)")
    bench.run()
    bench.replace(EXP, "or 0", "or 1")
    assert " s)" in bench.project.live_lab("status", "demo").stdout.partition("(about ")[2]
    assert "w9" in bench.run().ran[:4]  # two trials queue for each core


HOLD = """
    import os, time
    def hold():
        device = os.environ["CUDA_VISIBLE_DEVICES"]
        ran(f"+{device}")
        time.sleep(0.2)
        ran(f"-{device}")
        return 0
    @step(gpus=1)
    def teacher():
        return hold()
    """


def test_no_two_tasks_compute_on_one_gpu_and_which_one_is_no_input(bench, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,7")
    bench.demo("teacher() + hold()", HOLD, ", gpus=1").replace(EXP, "[1, 2]", "range(6)")
    ran = bench.run(workers=4).ran
    for device in "47":
        uses = [word[0] for word in ran if word[1:] == device]
        assert uses and uses == ["+", "-"] * (len(uses) // 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert bench.run().ran == []
    with pytest.raises(LabError, match="needs 1 GPU, and this machine has 0"):
        bench.run(force=True)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"job/cpu.max": "150000 100000", "job/step/cpu.max": "max 100000"}, [2]),
        ({"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, [3]),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)
def test_a_containers_quota_is_read(project, files, cores):
    assert quotas(project.write(files).root, "/job/step") == cores


def test_an_exception_is_tolerated_in_a_trials_steps_too(bench):
    top = """
        @step
        def inner(width):
            if width > 1:
                raise MemoryError
            return 10
        @step
        def outer(width):
            return inner(width)
        """
    bench.demo("outer(width)", top, options=", tolerate=[MemoryError]")
    done = bench.project.live_lab("export", "demo")
    assert done.stdout.split()[1:] == ["1,11,", "2,,MemoryError"]
    assert "1 trial of demo ended in MemoryError, which it tolerates" in done.stderr
    assert bench.project.live_lab("export", "demo").stderr == ""
    bench.replace(EXP, "width > 1", "width > 2")
    assert bench.run().scores == [11, 12]
