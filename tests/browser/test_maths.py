"""Formulas as a reader sees them."""

import io

import pytest
from PIL import Image, ImageOps

from tests.panel_site import MATERIAL, publish
from tests.project import Project

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

PAGE = r"""
# Maths

By $\eqref{far}$, $\cancel{x} \not= x$ and $\overrightarrow{ABCD} = \widetilde{abcd}$. [Rare](rare.md)

$$\begin{aligned} a &= 1 \\ a &= 2 \\[2em] a &= 3 \end{aligned}$$

<div style="height: 2000px"></div>

$$E = mc^2 \label{far}$$
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, serve):
    config = MATERIAL.replace("live-lab]", "{live-lab: {maths: true}}]")
    files = {"mkdocs.yml": config, "docs/index.md": PAGE, "docs/rare.md": r"$\mathfrak{Q} \boxtimes x$"}
    return publish(Project(tmp_path_factory.mktemp("maths")).write(files), serve)


def fonts(page):
    page.wait_for_load_state("networkidle")
    return {url.rpartition("/")[2] for url in page.requests if url.endswith(".woff2")}


def inked_share(element):
    """How much of an element's width is drawn on. A stretched sign keeps its narrow box."""
    picture = Image.open(io.BytesIO(element.screenshot())).convert("L")
    left, _, right, _ = ImageOps.invert(picture).getbbox()
    return (right - left) / picture.width


def test_strokes_accents_and_gaps_are_drawn(page, site, axe):
    page.goto(site)
    assert fonts(page) == {"maths.woff2"}
    struck = page.locator("mrow:has(> mi:text-is('x'))").first
    with_stroke = struck.screenshot()
    struck.evaluate("element => element.style.background = 'none'")
    assert struck.screenshot() != with_stroke
    for accented in page.locator("mover").all():
        accented.locator("> mrow").evaluate("base => base.style.visibility = 'hidden'")
        assert inked_share(accented) > 0.7
    first, second, third = (
        digit.bounding_box()["y"] for digit in page.locator(".ll-maths-block mn").all()[:3]
    )
    em = page.locator("math").first.evaluate("element => parseFloat(getComputedStyle(element).fontSize)")
    assert (third - second) - (second - first) == pytest.approx(2 * em, abs=2)
    assert axe(page, ".ll-maths") == []


def test_a_reference_leads_to_its_equation(page, site):
    page.goto(site)
    page.locator("a.ll-maths").click()
    expect(page.locator("mtd[id]")).to_be_in_viewport()


def test_rare_signs_come_from_the_sites_own_font(page, site):
    page.goto(f"{site}rare/")
    assert fonts(page) == {"maths.woff2", "maths-rare.woff2"}
