"""A checkpoint is good only while all that its task had looked at is as it was."""

import signal
import subprocess
import sys

import pytest

from site_builder.errors import LabError
from tests.engine.bench import EXP

RESUMES = """
    import glob, os, time
    from site_builder import workdir
    {top}
    def fit():
        saved = workdir() / "last"
        os.makedirs("logs", exist_ok=True)
        epoch, weight = map(int, saved.read_text().split()) if saved.exists() else (0, 0)
        while epoch < 3:
            epoch, weight = epoch + 1, weight + ({gain})
            saved.write_text(f"{{epoch}} {{weight}}")
            print("epoch", epoch)
            if epoch == 2 and weight == 2:
                {stop}
        return weight
    """
SETTINGS = (
    "import pydantic_settings\n    class Settings(pydantic_settings.BaseSettings):\n        gain: int = 1"
)
# The code at the top, what gives the gain, and the files and variables that change it from 1 to 10.
LOOKS = {
    "listing": ("", "sum(int(open(name).read()) for name in glob.glob('data/*'))", {"data/b": "9"}, {}),
    "listing of the project": ("", "1 + 9 * len(glob.glob('*.csv'))", {"more.csv": ""}, {}),
    "test for a file": ("", "10 if os.path.exists('local.json') else 1", {"local.json": ""}, {}),
    "setting": (SETTINGS, "Settings().gain", {}, {"GAIN": "10"}),
    "variable that a library reads": ("import scale", "scale.gain()", {}, {"STEP_SIZE": "10"}),
}
FILES = {
    "data/a": "1",
    "../site-packages/scale.py": """
        import os
        gain = lambda: os.getenv('SLURM_JOB_ID') and int(os.getenv('STEP_SIZE', 1))
        """,
    "../site-packages/scale-1.dist-info/RECORD": "scale.py,,\n",
}


def write(bench, top, gain, stop):
    bench.demo("fit()", RESUMES.format(top=top, gain=gain, stop=stop), files=FILES)
    bench.replace(EXP, "[1, 2]", "[1]")


@pytest.mark.parametrize("name", LOOKS)
@pytest.mark.parametrize("changes", [False, True])
def test_a_trial_resumes_unless_something_that_it_looked_at_has_changed(
    bench, either_way, monkeypatch, name, changes
):
    top, gain, files, variables = LOOKS[name]
    monkeypatch.setenv("PYTHONPATH", str(bench.root.parent / "site-packages"))
    monkeypatch.setattr("sys.path", [*sys.path, str(bench.root.parent / "site-packages")])
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    write(bench, top, gain, "os._exit(9)")
    with pytest.raises(LabError, match="ended its process"):
        bench.run()
    monkeypatch.setenv("SLURM_JOB_ID", "2")
    if changes:
        bench.write(files)
        for variable, value in variables.items():
            monkeypatch.setenv(variable, value)
    run = bench.run()
    assert run.scores == [31 if changes else 4]
    assert f"demo(width=1) was interrupted, and {'starts afresh: ' if changes else 'goes on'}" in run.said


def test_the_log_of_a_resumed_trial_is_whole_and_names_its_folder(bench):
    write(bench, "", "1", "time.sleep(60)")
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "site_builder", "run", "demo"],
        cwd=bench.root,
        env=bench.project.env,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert b"epoch 2\n" in iter(run.stderr.readline, b"")
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert bench.project.live_lab("run", "demo").returncode == 0
    heading, *lines = bench.project.live_lab("log", "demo").stdout.splitlines()
    assert lines == ["epoch 1", "epoch 2", "epoch 3"]
    assert (bench.root / heading.partition("with its workdir() in ")[2] / "last").read_text() == "3 3"
    assert "No trial of demo has width=9." in bench.project.live_lab("log", "demo", "width=9").stderr


def test_a_log_in_the_project_costs_no_checkpoint(bench, either_way):
    top = "import logging, numpy\n    logging.basicConfig(filename='train.log')"
    write(bench, top, "logging.error('epoch') or 1", "os._exit(9)")
    with pytest.raises(LabError, match="ended its process"):
        bench.run()
    assert "was interrupted, and goes on" in bench.run().said
