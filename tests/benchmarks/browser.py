"""What a reader of "Specialist heads" downloads and waits for, with the runtime served by the site."""

import gzip
import os
import shutil
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import LIVE_LAB, MKDOCS_BUILD, Cost, run, summary
from tests.benchmarks.projects import this_site
from tests.project import REPOSITORY

PAGE = "methods/specialist-heads/"
RUNTIME = ".cache/live-lab/runtime"

# From a click on each choice until the frame that shows its run has been painted.
CLICKS = """async panel => {
    const times = [];
    for (const choice of panel.querySelectorAll(".ll-panel-choice:not(.ll-panel-off) input:not(:checked)")) {
        const began = performance.now();
        choice.click();
        await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
        const row = panel.querySelector("[aria-current]");
        if (row?.dataset.state === "stored") times.push(performance.now() - began);
    }
    return times;
}"""


class Files(SimpleHTTPRequestHandler):
    """Notes the files that it serves, so that those which workers ask for count too."""

    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".mjs": "text/javascript"}

    def copyfile(self, source, outputfile):
        self.server.sent.append(Path(getattr(source, "name", os.devnull)))
        super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


def gzipped_kb(files):
    return round(sum(len(gzip.compress(file.read_bytes(), 6)) for file in set(files)) / 1000)


def timed_run(panel, width):
    panel.get_by_role("spinbutton", name="width").fill(str(width))
    began = time.perf_counter()
    panel.get_by_role("button", name="Run in your browser").click()
    panel.page.wait_for_function(
        "panel => panel.querySelector('.ll-panel-work').hidden", arg=panel.element_handle()
    )
    seconds = time.perf_counter() - began
    if panel.locator("[aria-current]").get_attribute("data-state") != "computed":
        raise RuntimeError(panel.locator(".ll-panel-problem").text_content())
    return Cost(seconds)


def read_and_run(page, server):
    """Readable is taken strictly: all that the page loads before the reader scrolls, its search index too."""
    page.set_default_timeout(120_000)
    page.goto(f"http://127.0.0.1:{server.server_port}/{PAGE}", wait_until="networkidle")
    readable = gzipped_kb(server.sent)
    panel = page.locator("live-panel").first
    panel.scroll_into_view_if_needed()
    page.wait_for_timeout(3000)  # the figures near the panel draw themselves
    clicks = panel.evaluate(CLICKS)
    return [
        {"case": "Readable", "kilobytes": readable},
        {"case": "A stored run", **summary([Cost(milliseconds / 1000) for milliseconds in clicks])},
        {"case": "The first run", **summary([timed_run(panel, 6)])},
        {"case": "The next run", **summary([timed_run(panel, 7)])},
    ]


def add_the_runtime(project):
    if (REPOSITORY / RUNTIME).exists():
        shutil.copytree(REPOSITORY / RUNTIME, project.root / RUNTIME, dirs_exist_ok=True)
    else:
        run(project, *LIVE_LAB, "runtime")


def measure(home, effort):
    project = this_site(home)
    add_the_runtime(project)
    run(project, *MKDOCS_BUILD)
    handler = partial(Files, directory=str(project.root / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        server.sent = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("LIVE_LAB_CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        yield from read_and_run(page, server)
        server.shutdown()
