"""Drives the engine on a throw-away project, with real workers, and counts what really ran."""

from dataclasses import dataclass
from textwrap import dedent

from site_builder.engine.session import Session
from site_builder.engine.settings import Settings

EXP, HELPER = "lab/exp.py", "lab/helper.py"

EXPERIMENT = '''\
from site_builder import experiment, results, step
from lab.log import ran
{top}
WIDTHS = [1, 2]


@experiment(grid={{"width": WIDTHS}}, title="Demo"{options})
def demo(width, seed=0):
    """Scores one width."""
    ran("trial")
    return {{"score": width + ({expr})}}
'''


@dataclass
class Run:
    scores: list
    ran: list
    said: str

    @property
    def trials(self):
        return self.ran.count("trial")

    @property
    def steps(self):
        return self.ran.count("step")


class Bench:
    def __init__(self, project):
        self.project, self.write, self.replace = project, project.write, project.replace
        self.log = project.root.parent / "ran.log"
        log = (
            f"def ran(what):\n    with open({str(self.log)!r}, 'a') as log:\n        print(what, file=log)\n"
        )
        self.write({"lab/log.py": log, "docs/index.md": "{{ results('demo').mean('score') }}"})

    @property
    def root(self):
        return self.project.root

    @property
    def cache(self):
        return self.root / ".cache/live-lab"

    def demo(self, expr="0", top="", options="", files=None):
        """One experiment of two trials, each scoring its width plus `expr`."""
        self.write({EXP: EXPERIMENT.format(top=dedent(top), expr=expr, options=options), **(files or {})})
        return self

    def lab(self, force=False, dry=False, report=None, **settings):
        settings = {"cache_dir": self.cache, "workers": 1, "timeout": 60} | settings
        return Session(
            Settings(self.root, self.root / "lab", **settings), force=force, dry=dry, report=report
        )

    def ran(self):
        return self.log.read_text().split()

    def run(self, name="demo", **options):
        self.log.write_text("")
        said = []
        with self.lab(report=said.append, **options) as lab:
            rows = lab.finish(lambda: lab.results(name)).rows
        return Run([row["score"] for row in rows], self.ran(), "\n".join(said))
