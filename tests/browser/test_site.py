"""This project's own site, built from its real experiments."""

import gzip
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.project import REPOSITORY

SPECIALIST_HEADS = "methods/specialist-heads/"
TITLE = "How small can a one-class specialist be?"


@pytest.fixture(scope="module")
def site(browser, serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder],
        cwd=REPOSITORY,
        env=os.environ | {"NO_MKDOCS_2_WARNING": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    pages = [path for path in sorted(folder.rglob("index.html")) if 'class="ll-' in path.read_text("utf-8")]
    paths = [page.relative_to(folder).as_posix().removesuffix("index.html") for page in pages]
    return SimpleNamespace(url=serve(folder), folder=folder, paths=paths)


def draw_all(page):
    for figure in page.locator(".ll-figure:visible").all():
        figure.scroll_into_view_if_needed()
        figure.and_(page.locator(".ll-drawn")).wait_for()


def test_both_figures_of_size_against_ap_are_drawn(page, site):
    page.goto(site.url + SPECIALIST_HEADS)
    draw_all(page)
    figures = page.locator(".ll-figure", has=page.locator(".ll-figure-title", has_text=TITLE)).all()
    assert len({figure.locator(".xtitle").text_content() for figure in figures}) == 2
    for figure in figures:
        assert figure.locator(".scatterlayer .trace").count() == 5
        assert figure.locator(".scatterlayer .point").count() == 25
        assert figure.locator(".shapelayer path").count() == 2
    assert (page.errors, page.outside) == ([], [])


def test_specialist_heads_is_readable_after_250_kb(page, site):
    page.goto(site.url + SPECIALIST_HEADS, wait_until="networkidle")
    paths = [site.folder / url.removeprefix(site.url) for url in set(page.requests) if url.startswith("http")]
    files = [path / "index.html" if path.is_dir() else path for path in paths]
    sizes = {file.name: len(gzip.compress(file.read_bytes())) for file in files}
    assert "index.html" in sizes
    assert sum(sizes.values()) <= 250_000, sizes


def test_every_page_draws_cleanly_and_passes_axe_in_both_palettes(page, site, axe):
    assert SPECIALIST_HEADS in site.paths
    faults = []
    for path in site.paths:
        page.goto(site.url + path)
        page.add_style_tag(content="* { transition: none !important }")  # or axe sees colours half-way
        draw_all(page)
        for scheme in ("default", "slate"):
            page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
            faults += [f"{path} ({scheme}) {fault}" for fault in axe(page)]
    assert (faults, page.errors, page.outside) == ([], [], [])
