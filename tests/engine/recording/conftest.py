import shutil

import pytest

from tests.engine.bench import HELPER

PACKAGE = {"../packages/scale.py": "K = 1", "../packages/scale-1.2.dist-info/RECORD": "scale.py,,\n"}
TOP = """
    import glob, scale
    from lab import helper
    @step
    def data():
        ran("step")
        return sum(int(open(name).read()) for name in glob.glob("data/*.txt"))
    """


class Site:
    """A project that needs a package and data, driven by its commands."""

    def __init__(self, bench):
        self.bench, self.project, self.replace, self.write = bench, bench.project, bench.replace, bench.write
        self.project.env["PYTHONPATH"] = str(bench.root.parent / "packages")
        files = {HELPER: "def bonus():\n    return 10\n", "data/a.txt": "100", **PACKAGE}
        bench.demo("scale.K + helper.bonus() + data()", TOP, files=files)

    @property
    def record(self):
        return self.project.root / "lab/results/demo.record"

    def command(self, *args, fails=False):
        self.bench.log.write_text("")
        done = self.project.live_lab(*args)
        assert bool(done.returncode) == fails and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def shown(self):
        """The mean on the built page. No trial may run for it."""
        self.bench.log.write_text("")
        self.project.build()
        assert self.bench.ran() == []
        return self.project.page().select_one("article p").get_text().split()[0]

    def move_to_a_laptop(self):
        root = self.project.root
        for folder in (".cache", "../packages", "data"):
            shutil.rmtree(root / folder)
        self.project.root = root.rename(root.with_name("laptop"))


@pytest.fixture
def site(bench):
    return Site(bench)
