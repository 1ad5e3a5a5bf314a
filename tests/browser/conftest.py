"""A real Chromium that may reach nothing but the tests' own servers."""

import json
import os
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.panel_site import publish
from tests.project import REPOSITORY, Project

AXE = REPOSITORY / ".cache/tools/node_modules/axe-core/axe.min.js"
CHROMIUMS = ("chromium-headless-shell", "chromium")  # the first opens a page in half the time


@pytest.fixture(scope="session")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        installed = filter(None, map(shutil.which, CHROMIUMS))
        path = os.environ.get("LIVE_LAB_CHROMIUM") or next(installed, playwright.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip("no Chromium: install it, or name it in LIVE_LAB_CHROMIUM")
        chromium = playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu"]
        )  # emulating one is slow
        yield chromium
        chromium.close()


def is_outside(url):
    address = urlsplit(url)
    return address.scheme in ("http", "https") and address.hostname not in ("127.0.0.1", "localhost")


@pytest.fixture
def new_page(browser):
    """Opens a page with options of a Playwright context, such as `viewport` or `color_scheme`.

    The page keeps lists: `errors` (of its console), `requests` (all URLs) and `outside` (those refused).
    """

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        stack.callback(context.close)
        page = context.new_page()
        page.errors, page.requests, page.outside = [], [], []

        def refuse(route):
            page.outside.append(route.request.url)
            route.abort()

        def note(line):
            if line.type == "error":
                page.errors.append(f"{line.text} ({line.location['url']})")

        context.route(is_outside, refuse)
        context.on("request", lambda request: page.requests.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", note)
        return page

    with ExitStack() as stack:
        yield open_page


@pytest.fixture
def page(new_page):
    return new_page()


class Files(SimpleHTTPRequestHandler):
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def __init__(self, *args, prefix, **options):
        self.prefix = prefix
        super().__init__(*args, **options)

    def send_head(self):
        if not self.path.startswith(self.prefix):
            return self.send_error(404)
        return super().send_head()

    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(self.prefix))

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # as GitHub Pages and CDNs do
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def serve():
    """`serve(folder, "/sub/path/")` serves a folder on loopback, and gives its URL with a closing slash."""

    def start(folder, prefix="/"):
        handler = partial(Files, directory=str(folder), prefix=prefix)
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}{prefix}"

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def real_site(real_cache, serve, tmp_path_factory):
    """This project's own site as it is published: a copy of the project, with the site's `url`."""
    project = Project(tmp_path_factory.mktemp("real"))
    for folder in ("docs", "lab"):
        shutil.copytree(REPOSITORY / folder, project.root / folder, dirs_exist_ok=True)
    shutil.copy(REPOSITORY / "mkdocs.yml", project.root)
    project.replace(
        "mkdocs.yml", "  maths: true", f"  cache_dir: {json.dumps(str(real_cache))}\n      maths: true"
    )
    project.url = publish(project, serve, "site", "--strict")
    return project


@pytest.fixture(scope="session")
def axe():
    """`axe(page, selector)` lists the serious and critical faults that axe-core finds in those elements."""
    script = Path(os.environ.get("LIVE_LAB_AXE", AXE))
    if not script.exists():
        pytest.skip("no axe-core: run `npm install --prefix .cache/tools axe-core`, or set LIVE_LAB_AXE")

    def faults(page, selector='[class^="ll-"], [class*=" ll-"]'):
        if not page.evaluate("'axe' in window"):
            page.evaluate(script.read_text("utf-8"))
        report = page.evaluate("selector => axe.run(selector, {resultTypes: ['violations']})", selector)
        return [
            f"{rule['id']}: {node['html'][:160]}: {node['failureSummary']}"
            for rule in report["violations"]
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]

    return faults
