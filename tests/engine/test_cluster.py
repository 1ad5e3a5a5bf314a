"""A real Dask scheduler and two real workers on loopback, each in a folder of its own."""

import json
import os
import subprocess
import sys
import threading

import psutil
import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP
from tests.engine.test_faults import is_gone, until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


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
        env = os.environ | {"TMPDIR": str(folder), "PYTHONPATH": str(folder / "packages")}
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *map(str, args), *LOOPBACK]
            self.processes.append(subprocess.Popen(command, cwd=folder, env=env, stderr=log))
        return self.processes[-1]

    def add_worker(self, name):
        worker = self.start(name, "worker", self.address, "--nthreads", "1", "--no-nanny")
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
        ran(f"in:{os.getppid()}:{os.getcwd() == HOME}")
        time.sleep(0.2)
        files = int(open("data/k.txt").read()) + len(glob.glob("data/*"))
        given = files + tools.K + int(os.environ["LAB_K"])
        return np.linalg.norm(weights() * width) + random.random() + given
    """


@pytest.fixture
def sweep(bench, monkeypatch):
    monkeypatch.setenv("LAB_K", "7")
    files = {"tools.py": "K = 3", "data/k.txt": "10", "data/.keep": "", ".env": "SECRET=1"}
    bench.demo("score(width)", TOP + f"HOME = {str(bench.root)!r}", files=files).replace(
        EXP, "[1, 2]", "range(8)"
    )
    return bench


def places(ran):
    return {tuple(word.split(":")[1:]) for word in ran if word.startswith("in:")}


def test_one_worker_two_workers_and_the_cluster_agree(cluster, sweep):
    remote = sweep.run(scheduler=cluster.address, workers=None)
    assert (remote.trials, remote.steps) == (8, 1)
    assert places(remote.ran) == {(str(worker.pid), "False") for worker in cluster.workers}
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
    killer = threading.Thread(
        target=lambda: until(lambda: (str(victim.pid), "False") in places(sweep.ran())) and victim.kill()
    )
    killer.start()
    run = sweep.run(scheduler=cluster.address, workers=None, force=True)
    killer.join()
    assert victim.wait(10) == -9
    assert run.scores == expected
    cluster.workers[0] = cluster.add_worker("three")
