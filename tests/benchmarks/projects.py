"""The projects that several benchmarks work on."""

import os
import shutil
import sysconfig

from tests.project import REPOSITORY, Project

HOME_PAGE = "# Home\n\nSome prose.\n\n"
PARAGRAPH = "Words that a reader would read, with `code` and *stress*. " * 12
MEAN = '{{ results("demo").mean("y") }}'
LIVE_SENTENCE = f'{MEAN} {{% claim results("demo").max("y") > 1 %}}It is so.{{% endclaim %}}'
LIVE_BLOCKS = """\
{{ ref("lab.demo") }}

{{ table(results("demo"), rows="x", value="y") }}

{{ source("lab.demo.demo") }}
"""


def new_project(folder):
    shutil.rmtree(folder, ignore_errors=True)
    project = Project(folder)
    project.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or every tool would be compiled anew at each start
    project.env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), project.env["PATH"]])
    return project


def copy_from_repository(project, *folders):
    for folder in folders:
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / folder, project.root / folder, ignore=ignored, dirs_exist_ok=True)
    return project


def this_site(home):
    """A copy of this project's site. The benchmarks of one run share its cache.

    The page of benchmarks is left blank, since it may lack the very records that are being made.
    """
    kept_cache = home / "site cache"
    if (home / "site/.cache").exists():
        (home / "site/.cache").rename(kept_cache)
    site = copy_from_repository(new_project(home / "site"), "docs", "lab")
    shutil.copy(REPOSITORY / "mkdocs.yml", site.root)
    if kept_cache.exists():
        kept_cache.rename(site.root / ".cache")
    return site.write({"docs/manual/benchmarks.md": "# Benchmarks\n"})


def emptied(project):
    shutil.rmtree(project.root / ".cache", ignore_errors=True)
    return project


def demo_lab(points=10, top="", y="x / 7 + seed"):
    """The files of a project with one quick experiment, `demo`, which has four seeds for each point."""
    return {
        "lab/demo.py": f"from site_builder import experiment, step\n{top}\n"
        f"@experiment(grid={{'x': range({points}), 'seed': range(4)}})\n"
        f"def demo(x, seed):\n    return {{'y': {y}}}\n",
        "docs/index.md": HOME_PAGE + MEAN,
    }


def many_pages(count, sentence=LIVE_SENTENCE, blocks=LIVE_BLOCKS):
    """Pages in sections of 25. By default each has four numbers, four claims, a table and a listing."""
    body = f"Some prose.\n\n{f'{PARAGRAPH}\n\n{sentence}\n\n' * 4}{blocks}"
    return {f"docs/part{i // 25}/page{i}.md": f"# Page {i}\n\n{body}" for i in range(count)}
