"""Runs in the browser, on the real Pyodide. Each start of it takes seconds, so tests do several things."""

import hashlib
import json
import re
import shutil
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import pytest

from site_builder.renderers.html.panel import pyodide
from tests.panel_site import RUNTIME, need_runtime, panel_project, publish
from tests.project import CONFIG, REPOSITORY, Project

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect
PATIENCE = 120_000
RELEASE = REPOSITORY / ".cache/tools/node_modules/pyodide"


@pytest.fixture(scope="module")
def sites(tmp_path_factory, serve):
    """The same project, built before and after it has a runtime of its own."""
    need_runtime()
    project = panel_project(tmp_path_factory.mktemp("live"))
    with_cdn = publish(project, serve, "cdn")
    shutil.copytree(RUNTIME, pyodide.folder(project.root / ".cache/live-lab"))
    return {"cdn": with_cdn, "own": publish(project, serve, "own")}


@pytest.fixture(scope="module")
def cdn(tmp_path_factory, serve):
    """Pyodide's release as its CDN lays it out, with the lock file of its whole distribution.

    Only numpy is there, and it is PyPI's build under the distribution's file name.
    """
    need_runtime()
    if not RELEASE.is_dir():
        pytest.skip(f"no Pyodide release: run `npm install --prefix .cache/tools pyodide@{pyodide.VERSION}`")
    folder = shutil.copytree(RELEASE, tmp_path_factory.mktemp("cdn") / "full")
    lock = json.loads((folder / pyodide.LOCK).read_bytes())
    numpy = lock["packages"]["numpy"]
    wheel = shutil.copyfile(next(RUNTIME.glob("numpy-*.whl")), folder / numpy["file_name"])
    numpy["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    (folder / pyodide.LOCK).write_text(json.dumps(lock))
    return serve(folder, urlsplit(pyodide.CDN).path)


def visit(page, url):
    page.goto(url)
    return page.locator("live-panel")


def start(panel, **settings):
    for name, value in settings.items():
        panel.get_by_role("spinbutton", name=name).fill(str(value))
    panel.get_by_role("button", name="Run in your browser").click()


def run(panel, **settings):
    """Gives the cells of the run's row."""
    start(panel, **settings)
    expect(panel.locator(".ll-panel-work")).to_be_hidden(timeout=PATIENCE)
    return panel.locator("[aria-current] td").all_text_contents()[:-1]


def test_other_values_run_in_the_browser(page, sites, axe):
    panel = visit(page, sites["own"])
    panel.get_by_role("button", name="In between").click()
    expect(panel.locator(".ll-panel-stage")).to_contain_text("Python")
    expect(panel.locator(".ll-panel-detail")).to_contain_text("MB", timeout=PATIENCE)
    expect(panel.locator("[data-state=computed]")).to_have_count(2, timeout=PATIENCE)
    assert panel.locator("[data-state=computed] .ll-panel-value").all_text_contents() == ["0.675", "0.435"]

    # `calls` is 1, so the lab's modules are fresh; and nothing is downloaded again.
    requests = len(page.requests)
    assert run(panel, width=20) == ["0.825", "20,000", "1", "computed here"]
    assert all("favicon" in url for url in page.requests[requests:])
    assert page.errors == page.outside == []

    assert run(panel, width=13)[-1] == "Failed, try again"
    expect(panel.get_by_role("alert")).to_contain_text("AssertionError: unlucky (lab/sweep.py, line 26)")
    assert run(panel, width=3, level=2)[-1] == "Failed, try again"
    expect(panel.get_by_role("alert")).to_contain_text("step “teacher” that this site has not stored")
    assert axe(page, "live-panel") == []


def test_computed_runs_outlast_a_reload_another_page_and_the_tab_but_not_an_edit(page, sites):
    panel = visit(page, sites["own"])
    computed = panel.locator("[data-state=computed] .ll-panel-value")
    run(panel, width=60)
    assert "50,000" in panel.locator(".ll-panel-x-tick").all_text_contents()  # beyond the stored runs
    page.reload()
    expect(computed).to_have_text(["1.225"])
    page.locator("article").get_by_role("link", name="Stored").click()
    page.locator("article").get_by_role("link", name="Live").click()
    expect(computed).to_have_text(["1.225"])
    assert not [worker for worker in page.workers if "live-lab" in worker.url]

    other_tab = page.context.new_page()
    expect(visit(other_tab, sites["own"]).locator("[data-state=computed]")).to_have_count(1)

    def with_another_bundle(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace('"bundle": "lab/', '"bundle": "lab/0'))

    other_tab.route(sites["own"], with_another_bundle)
    after_edit = visit(other_tab, sites["own"])
    expect(after_edit.locator("[data-state=stored]")).to_have_count(1)
    expect(after_edit.locator("[data-state=computed]")).to_have_count(0)


def test_a_long_run_shows_its_progress_and_stops(page, sites, axe):
    panel = visit(page, sites["own"])
    start(panel, steps=100_000)
    progress = panel.locator(".ll-panel-detail")
    expect(progress).to_contain_text(re.compile(r"^train: [\d,]+ of 100,000"), timeout=PATIENCE)
    page.wait_for_function("document.querySelector('live-panel progress').value > 0")
    assert axe(page, "live-panel") == []
    worker = next(worker for worker in page.workers if "live-lab" in worker.url)

    # Neither a click in the table of contents nor Back ends the run.
    page.locator(".md-sidebar--secondary").get_by_role("link", name="Further down").click()
    page.wait_for_url("**#further-down")
    page.go_back()
    share = panel.locator("progress").evaluate("bar => bar.value")
    page.wait_for_function(f"document.querySelector('live-panel progress').value > {share} + 0.005")
    assert worker in page.workers

    with worker.expect_event("close"):
        panel.get_by_role("button", name="Stop").click()
    expect(panel.locator("[aria-current]")).to_have_attribute("data-state", "idle")
    assert run(panel, steps=2)[0] == "0.665"


def test_by_default_the_runtime_comes_from_the_cdn_and_may_fail(page, sites):
    panel = visit(page, sites["cdn"])
    assert run(panel, width=6)[-1] == "Run here"
    expect(panel.get_by_role("alert")).to_contain_text("Python could not be loaded")
    assert page.outside and all(url.startswith(pyodide.CDN) for url in page.outside)
    panel.get_by_role("button", name="All heads at 8").click()
    assert panel.locator("[data-state=stored]").count() == 4


def test_a_published_panel_runs_on_the_cdns_layout(page, sites, cdn):
    def with_cdn_on_loopback(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace(pyodide.CDN, cdn))

    page.route(sites["cdn"], with_cdn_on_loopback)
    panel = visit(page, sites["cdn"])
    assert run(panel, width=6) == ["0.685", "6,000", "1", "computed here"]
    fetched = {url.removeprefix(cdn).partition("-cp3")[0] for url in page.requests if url.startswith(cdn)}
    assert {name for name in fetched if not name.startswith("numpy-")} == set(pyodide.CORE)
    assert len(fetched) == len(pyodide.CORE) + 1
    assert page.errors == page.outside == []


@pytest.mark.parametrize("pattern", ["*.wasm", "pyodide.mjs", "lab/*.json"])
def test_a_stalled_download_is_given_up(page, sites, pattern):
    page.clock.install()
    page.context.route(f"**/{pattern}", lambda route: None)  # never answered
    panel = visit(page, sites["own"])
    with page.context.expect_event("request", lambda request: PurePosixPath(request.url).match(pattern)):
        start(panel, width=6)
    for _ in range(50):  # each file that does arrive starts the count anew
        page.clock.fast_forward(31_000)
        if panel.locator(".ll-panel-work").is_hidden():
            break
    expect(panel.get_by_role("alert")).to_contain_text("could not be loaded in this browser (nothing arrived")
    expect(panel.get_by_role("button", name="Run here")).to_be_visible()


@pytest.mark.parametrize(
    ("pattern", "status"), [("*.wasm", 404), ("*.wasm", 200), ("*.whl", 404), ("lab/*.json", 404)]
)
def test_a_missing_or_damaged_file_is_reported_and_not_waited_for(page, sites, pattern, status):
    page.context.route(f"**/{pattern}", lambda route: route.fulfill(status=status, body="<html>"))
    panel = visit(page, sites["own"])
    run(panel, width=6)
    expect(panel.get_by_role("alert")).to_contain_text("The stored runs still work.")


def test_the_real_specialist_matches_its_native_run(page, serve, real_cache, tmp_path):
    """The seed is off the grid, so the browser trains. The cache has the teacher and runtime."""
    need_runtime()
    options = f"{{live-lab: {{cache_dir: {json.dumps(str(real_cache))}}}}}"
    project = Project(tmp_path).write({"mkdocs.yml": CONFIG.replace("live-lab", options)})
    shutil.copytree(REPOSITORY / "lab", tmp_path / "lab")
    settings = {"width": 8, "head": "binary", "seed": 5}
    text = f"""
        {{{{ panel("run_specialist_head", metric="target_ap", live=true, start={json.dumps(settings)}) }}}}

        *{{{{ run("lab.methods.run_specialist_head", **{json.dumps(settings)})["target_ap"] | fmt(".4f") }}}}*
        """
    project.write({"docs/index.md": text}).build()
    cells = run(visit(page, serve(tmp_path / "site")))
    assert cells[-1] == "computed here"
    assert float(cells[0]) == pytest.approx(float(project.page().article.em.get_text()), abs=0.02)
    assert page.errors == page.outside == []
