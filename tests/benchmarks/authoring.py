"""What an author of this site waits for: a build with nothing changed, and the preview."""

import shutil
import statistics
import time

import yaml

from tests.benchmarks.measuring import emptied, in_turns, new_project, run, show, this_site
from tests.hosts.served import Served

PAGE = "methods/specialist-heads"

# Saves each page as the Markdown and HTML that an author without the plugin would have to write.
SAVE_FINISHED = """\
    import os
    from pathlib import Path

    def on_page_content(html, page, config, files):
        plugin = config.plugins["live-lab"]
        rendered = plugin._pages.get(page.file.src_uri)
        file = Path(os.environ["FINISHED"], page.file.src_uri).with_suffix(".md")
        file.parent.mkdir(parents=True, exist_ok=True)
        text = rendered.finish(rendered.markdown, plugin._references) if rendered else html
        file.write_text(text, "utf-8")
    """


def without_the_plugin(site, folder):
    """The same site, from finished pages."""
    plain, text = new_project(folder), (site.root / "mkdocs.yml").read_text("utf-8")
    site.write({"finish.py": SAVE_FINISHED, "finish.yml": "INHERIT: mkdocs.yml\nhooks: [finish.py]\n"})
    site.env["FINISHED"] = str(folder / "docs")
    run(site, "mkdocs", "build", "-f", "finish.yml")
    shutil.copytree(site.root / "site/assets/live-lab", folder / "docs/assets/live-lab")
    config = yaml.safe_load(text.replace("!ENV", "#").replace(".ipynb", ".md")) | {"plugins": ["search"]}
    return plain.write({"mkdocs.yml": yaml.safe_dump(config, sort_keys=False)})


def unchanged(name, site, folder):
    plain = without_the_plugin(site, folder)
    builds = {"ours": lambda: run(site, "mkdocs", "build"), "plain": lambda: run(plain, "mkdocs", "build")}
    ours, theirs = in_turns(builds, rounds=9).values()
    return (
        name,
        f"{ours.seconds:.2f}",
        f"{theirs.seconds:.2f}",
        f"{ours.seconds / theirs.seconds:.2f}",
        ours.workers,
    )


def seconds_to_serve(server, file, path):
    """From a save until the server answers with it."""
    words, start = f"Edit{time.monotonic_ns()}", time.perf_counter()
    file.write_text(file.read_text("utf-8").replace("prose", f"prose {words}", 1), "utf-8")
    server.until(lambda: words.encode() in server.html(path))
    return time.perf_counter() - start


def preview(site):
    file = site.root / f"docs/{PAGE}.md"
    site.replace(f"docs/{PAGE}.md", "{% block idea %}", "{% block idea %}\nSome prose.\n")

    def edits():
        seconds = [(time.sleep(1), seconds_to_serve(server, file, f"{PAGE}/"))[1] for _ in range(5)]
        return f"{statistics.median(seconds):.2f} (slowest {max(seconds):.2f})"

    start = time.perf_counter()
    with Served(emptied(site)) as server:
        server.until(lambda: b"Some prose" in server.html(f"{PAGE}/"))
        first, busy = time.perf_counter() - start, edits()
        assert b"ll-pending" in server.html(""), "the trials ended before the edits did"
        for path in ("", "real-data/", f"{PAGE}/", "methods/pruning/", "notebooks/build-a-specialist/"):
            while b"ll-pending" in server.html(path):
                time.sleep(1)
        time.sleep(5)
        rows = [
            ("The first page, from an empty cache", f"{first:.2f}"),
            ("A prose edit while trials run", busy),
        ]
        show(["`mkdocs serve`", "Seconds"], [*rows, ("A prose edit at rest", edits())])


def main(home):
    site, starter = this_site(home), new_project(home / "maker")
    preview(site)
    run(starter, "site_builder", "new", home / "starter")
    starter.root = home / "starter"
    starter.replace("mkdocs.yml", "  - live_lab ", "#")
    starter.replace("mkdocs.yml", "watch:", "#")
    rows = [unchanged("This site", site, home / "plain"), unchanged("The starter", starter, home / "small")]
    show(["Nothing changed", "Seconds", "MkDocs alone", "Ratio", "Workers"], rows)
