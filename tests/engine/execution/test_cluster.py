"""A real Dask scheduler and two real workers on loopback, each in a folder of its own."""

import json
import os
import subprocess
import sys
import threading

import psutil
import pytest
from distributed import LocalCluster

from site_builder.errors import LabError
from tests.engine.bench import EXP
from tests.engine.execution.test_faults import is_gone, until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


ON_WORKERS = {"EPOCHS": "1", "LAB_STRAY": "5", "CUDA_VISIBLE_DEVICES": "6"}


class Cluster:
    def __init__(self, home):
        self.home, self.processes = home, []
        file = home / "scheduler.json"
        self.start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)
        self.address = until(lambda: file.exists() and json.loads(file.read_text() or "{}").get("address"))
        self.workers = [self.add_worker(name) for name in ("one", "two")]

    def start(self, name, *args):
        folder = self.home / name
        (folder / "packages/scale-2.dist-info").mkdir(parents=True)
        (folder / "packages/scale-2.dist-info/RECORD").write_text("scale.py,,\n")
        (folder / "packages/scale.py").write_text("K = 2")
        env = os.environ | {"TMPDIR": str(folder), "PYTHONPATH": str(folder / "packages"), **ON_WORKERS}
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *map(str, args), *LOOPBACK]
            self.processes.append(subprocess.Popen(command, cwd=folder, env=env, stderr=log))
        return self.processes[-1]

    def add_worker(self, name):
        worker = self.start(
            name, "worker", self.address, "--nthreads", "1", "--no-nanny", "--resources", "GPU=1"
        )
        until(lambda: "Registered to" in (self.home / name / "log").read_text())
        return worker

    def leftovers(self):
        alive = [worker for worker in self.workers if worker.poll() is None]
        return [
            child for worker in alive for child in psutil.Process(worker.pid).children() if not is_gone(child)
        ]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


TOP = """
    import glob, os, random, time
    import numpy as np
    import tools
    @step
    def weights():
        ran("step")
        return np.random.default_rng(0).normal(size=(50, 50))
    def score(width):
        ran(f"in:{os.getcwd().split('/')[-3]}")
        time.sleep(0.2)
        files = int(open("data/k.txt").read()) + len(glob.glob("data/*"))
        given = files + tools.K + int(os.environ["LAB_K"])
        return np.linalg.norm(weights() * width) + random.random() + given
    """


@pytest.fixture
def sweep(bench, monkeypatch):
    monkeypatch.setenv("LAB_K", "7")
    files = {"tools.py": "K = 3", "data/k.txt": "10", "data/.keep": "", ".env": "SECRET=1"}
    bench.demo("score(width)", TOP, files=files).replace(EXP, "[1, 2]", "range(8)")
    return bench


def places(ran):
    """The Dask workers that trials ran on, by their folders."""
    return {word.removeprefix("in:") for word in ran if word.startswith("in:")}


def test_one_worker_two_workers_and_the_cluster_agree(cluster, sweep):
    remote = sweep.run(scheduler=cluster.address, workers=None)
    assert (remote.trials, remote.steps) == (8, 1)
    assert places(remote.ran) == {"one", "two"}
    assert sweep.run().trials == 0
    assert sweep.run(force=True).scores == sweep.run(force=True, workers=2).scores == remote.scores
    until(lambda: not cluster.leftovers() and not list(cluster.home.glob("*/live-lab-*")))


def test_a_stored_step_is_sent_and_a_data_edit_is_seen(cluster, sweep):
    before = sweep.run().scores
    sweep.replace("data/k.txt", "10", "20")
    run = sweep.run(scheduler=cluster.address, workers=None)
    assert (run.scores, run.steps) == (pytest.approx([score + 10 for score in before]), 0)


@pytest.mark.parametrize(
    ("expr", "says"),
    [
        ("__import__('scale').K", "has scale-2 where this machine has scale-1"),
        ("len(open('.env').read())", r"uses \.env, which is not the same on the Dask worker"),
        ("os._exit(3)", r"demo\(width=1\) ended its process"),
        ("time.sleep(60)", r"demo\(width=1\) passed its time limit"),
    ],
)
def test_faults_on_the_cluster_are_named(cluster, bench, expr, says):
    files = {
        "../packages/scale.py": "K = 1",
        "../packages/scale-1.dist-info/RECORD": "scale.py,,\n",
        ".env": "x",
    }
    bench.demo(expr, "import os, time", ", timeout=3", files)
    with pytest.raises(LabError, match=says):
        bench.run(scheduler=cluster.address, workers=None)
    until(lambda: not cluster.leftovers())


def test_a_worker_that_ends_during_the_run_costs_nothing(cluster, sweep):
    expected, victim = sweep.run().scores, cluster.workers[0]
    sweep.log.write_text("")
    killer = threading.Thread(target=lambda: until(lambda: "one" in places(sweep.ran())) and victim.kill())
    killer.start()
    run = sweep.run(scheduler=cluster.address, workers=None, force=True)
    killer.join()
    assert victim.wait(10) == -9
    assert run.scores == expected
    cluster.workers[0] = cluster.add_worker("three")


@pytest.mark.parametrize(
    "expr",
    [
        "int(os.environ['EPOCHS']) + int(os.getenv('LAB_STRAY', 0))",
        "int(os.environ['epochs'.upper()[:3] + 'chs'.upper()])",
        "int(subprocess.check_output('echo $((EPOCHS + ${LAB_STRAY:-0}))', shell=True))",
    ],
)
def test_every_trial_gets_the_builds_variables_and_not_the_workers(cluster, bench, monkeypatch, expr):
    monkeypatch.setenv("EPOCHS", "100")
    bench.demo(expr, "import os, subprocess").replace(EXP, "[1, 2]", "range(4)")
    assert bench.run(scheduler=cluster.address, workers=None).scores == [100, 101, 102, 103]
    assert bench.run().trials == 0


def test_a_file_that_a_step_writes_comes_home_and_reaches_other_workers(cluster, bench):
    top = "@step\ndef save():\n    open('model.txt', 'w').write('10')"
    bench.demo("save() or int(open('model.txt').read())", top).replace(EXP, "[1, 2]", "range(4)")
    assert bench.run(scheduler=cluster.address, workers=None).scores == [10, 11, 12, 13]
    assert (bench.root / "model.txt").read_text() == "10"
    assert bench.run().trials == 0


def test_a_worker_keeps_its_own_gpu(cluster, bench, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    bench.demo("int(os.environ['CUDA_VISIBLE_DEVICES'])", "import os", ", gpus=1")
    assert bench.run(scheduler=cluster.address, workers=None).scores == [7, 8]
    assert bench.run().trials == 0


def test_alone_holds_among_the_workers_of_one_machine(cluster, bench):
    bench.demo("time.sleep(0.3) or ran('end') or 0", "import time", ", alone=True")
    assert bench.run(scheduler=cluster.address, workers=None).ran == ["trial", "end"] * 2


def test_an_adaptive_cluster_grows_from_nothing_and_late_workers_get_trials(bench):
    top = """
        import os, time
        def meet():
            ran(f"in:{os.getcwd().split('/')[-2]}")
            while len({word for word in open(LOG).read().split() if word.startswith("in:")}) < 2:
                time.sleep(0.1)
            return 0
        """
    bench.demo("meet()", f"{top}LOG = {str(bench.log)!r}").replace(EXP, "[1, 2]", "range(4)")
    options = {"n_workers": 0, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as elastic:
        elastic.adapt(minimum=0, maximum=2, interval="100ms", target_duration="1s")
        run = bench.run(scheduler=elastic.scheduler_address, workers=None, ignore_files=(str(bench.log),))
    assert (run.scores, len(places(run.ran))) == ([0, 1, 2, 3], 2)


def test_tls_with_no_certificate_is_named(cluster, bench):
    with pytest.raises(LabError, match=r"TLS to the Dask scheduler at tls://.* failed"):
        bench.demo().run(scheduler=cluster.address.replace("tcp", "tls"))
