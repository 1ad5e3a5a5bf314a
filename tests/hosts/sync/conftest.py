"""A site about delivery routes, with an id on each kind of thing. Commands run in the tests' own process."""

import shutil

import pytest
from click.testing import CliRunner

from site_builder.hosts.cli.commands import main
from tests.project import Project

FILES = {
    "lab/routes.py": """
        from site_builder import experiment

        @experiment(grid={"vans": [2, 4, 8], "plan": ["greedy", "2-opt_v2"], "seed": [0, 1, 2]})
        def routes(vans, plan, seed):
            hours = 96 / vans + (3 if plan == "greedy" else 0) + seed * 0.37
            return {"hours": hours, "cost": 1200.5 * vans - seed}

        def depot(colour):
            from PIL import Image
            return Image.new("RGB", (40, 30), colour)

        def depots():
            return [{"name": colour, "map": depot(colour)} for colour in ("red", "blue")]
        """,
    "docs/index.md": """
        # Routes

        {% set r = results("routes") %}
        It takes {{ r.mean("hours") | fmt(".2f") | id("mean_hours") }} hours,
        and costs {{ r.max("cost") | id("cost") }}.
        The change is {{ (r.min("hours") - r.max("hours")) | id("change") }}, with p = {{ 2e-09 | id("p") }}.
        The plan is {{ "R&D_1 *50%* <b>" | id("plan") }}.

        {{ table(r, "vans", "plan", "hours", best="low", id="hours", labels={"hours": "Hours & 5%"},
                 caption="Hours, as in " ~ see("growth") ~ ".") }}
        """,
    "docs/more.md": """
        # More

        {{ figure(results("routes"), x="vans", y="hours", color="plan", id="growth", caption="More vans.") }}

        {{ table(run("lab.routes.depots"), id="depots") }}

        {{ figure(run("lab.routes.depot", "green"), id="depot", alt="A green square") }}
        """,
}


class Site(Project):
    def invoke(self, *args):
        return CliRunner().invoke(main, ["sync", *args], catch_exceptions=False)

    def sync(self, *args):
        done = self.invoke(*args)
        assert done.exit_code == 0, done.output
        return done.output

    def refusal(self, *args):
        """The command must fail, and change no file."""
        before = self.files()
        done = self.invoke(*args)
        assert done.exit_code == 1, done.output
        assert self.files() == before
        return done.output

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def files(self):
        paths = (path for path in self.root.rglob("*") if ".cache" not in path.relative_to(self.root).parts)
        return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture(scope="session")
def built_routes(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("routes") / "site").write(FILES)
    site.build()
    return site


@pytest.fixture
def site(built_routes, tmp_path, monkeypatch):
    """A copy, with the results already stored."""
    site = Site(tmp_path / "my projéct")
    shutil.copytree(built_routes.root, site.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("assets"))
    monkeypatch.chdir(site.root)
    return site
