"""What an author of this site, or of the starter, waits for."""

import shutil
import time

import yaml

from tests.benchmarks.measuring import LIVE_LAB, MKDOCS_BUILD, Cost, in_turns, run
from tests.benchmarks.projects import emptied, new_project, this_site
from tests.benchmarks.serving import wait_for
from tests.hosts.served import Served

# A hook that saves each page as the Markdown and HTML that an author without the plugin would write.
SAVE_FINISHED = """\
    from pathlib import Path

    def on_page_content(html, page, config, files):
        edition = config.plugins["live-lab"]._edition
        rendered = edition.page(page.file.src_uri)
        file = Path("finished", page.file.src_uri).with_suffix(".md")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(rendered.finish(rendered.markdown, edition.references) if rendered else html, "utf-8")
    """


def without_the_plugin(site, folder):
    """The same site, from finished pages."""
    site.write({"finish.py": SAVE_FINISHED, "finish.yml": "INHERIT: mkdocs.yml\nhooks: [finish.py]\n"})
    run(site, *MKDOCS_BUILD, "-f", "finish.yml")
    plain = new_project(folder)
    shutil.copytree(site.root / "finished", folder / "docs", dirs_exist_ok=True)
    shutil.copytree(site.root / "site/assets/live-lab", folder / "docs/assets/live-lab")
    text = (site.root / "mkdocs.yml").read_text("utf-8")
    config = yaml.safe_load(text.replace("!ENV", "#").replace(".ipynb", ".md")) | {"plugins": ["search"]}
    return plain.write({"mkdocs.yml": yaml.safe_dump(config, sort_keys=False)})


def unchanged(case, site, folder, rounds):
    plain = without_the_plugin(site, folder)
    builds = {"Live Lab": lambda: run(site, *MKDOCS_BUILD), "MkDocs alone": lambda: run(plain, *MKDOCS_BUILD)}
    return in_turns(case, builds, rounds)


def first_page(site):
    start = time.perf_counter()
    with Served(site) as server:
        wait_for(server, "methods/specialist-heads/", "ll-pending")
        return Cost(time.perf_counter() - start)


def starter(folder):
    """As `live-lab new` writes it, less the two lines that only Zensical needs."""
    project = new_project(folder)
    run(project, *LIVE_LAB, "new", "starter")
    project.root = folder / "starter"
    project.replace("mkdocs.yml", "  - live_lab ", "#")
    project.replace("mkdocs.yml", "watch:", "#")
    return project


def measure(home, effort):
    site = this_site(home)
    yield from in_turns("This site, first page", {"Live Lab": lambda: first_page(emptied(site))}, 1)
    yield from in_turns("This site, cold", {"Live Lab": lambda: run(emptied(site), *MKDOCS_BUILD)}, 1)
    yield from unchanged("This site", site, home / "plain", effort.rounds())
    yield from unchanged("The starter", starter(home / "new"), home / "plain", effort.rounds(9))
