"""This project's own site, built from its real experiments."""

import gzip

import pytest

from tests.browser.support.listings import SOURCE_OF, assert_equals_file
from tests.browser.support.printing import printed_sheets

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

SPECIALIST_HEADS = "methods/specialist-heads/"
TITLE = "How small can a one-class specialist be?"
PATIENCE = 30_000
CHARTS = ".ll-figure:visible:has(live-figure)"  # the other figures are pictures that the lab made

# Where on the screen a figure's first point lies, or else the middle of its first line.
FIRST_MARK = """figure => {
  const point = figure.querySelector(".scatterlayer .point, .barlayer .point")?.getBoundingClientRect();
  if (point) return [point.x + point.width / 2, point.y + point.height / 2];
  const line = figure.querySelector(".scatterlayer .js-line");
  const middle = line?.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
  return middle && [middle.x, middle.y];
}"""


def draw_all(page):
    for figure in page.locator(CHARTS).all():
        figure.scroll_into_view_if_needed()
        figure.and_(page.locator(".ll-drawn")).wait_for()


def seen_in(figure, selector):
    """Whether the figure has such parts. All of them must show, within its frame."""
    frame = figure.bounding_box()
    boxes = [part.bounding_box() for part in figure.locator(selector).all()]
    for box in boxes:
        assert (
            box["height"] > 0 and frame["y"] <= box["y"] + box["height"] / 2 <= frame["y"] + frame["height"]
        )
    return bool(boxes)


def look_at_figures(page):
    """Gives the parts that a reader saw in any of the page's figures."""
    draw_all(page)
    seen = set()
    for figure in page.locator(CHARTS).all():
        figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
        if mark := figure.evaluate(FIRST_MARK):
            page.mouse.move(*mark, steps=2)
            figure.locator(".hovertext").first.wait_for()
        parts = {"legend": ".legendtext", "x title": ".xtitle", "y title": ".ytitle", "hover": ".hovertext"}
        seen |= {name for name, selector in parts.items() if seen_in(figure, selector)}
    return seen


def copy_a_listing(page):
    listing = page.locator(".ll-listing:visible").first
    listing.get_by_title("Copy to clipboard").click()
    assert_equals_file(page.evaluate("navigator.clipboard.readText()"), *listing.evaluate(SOURCE_OF))


def panel_rows(page):
    return page.locator("live-panel [data-key]")


def use_the_panel(page):
    """Adds stored runs, and follows the table of contents and Back. Gives the runs' rows as text."""
    before = panel_rows(page).count()
    page.locator(".ll-panel-suggestion:not(:has(small))").first.click()
    rows = panel_rows(page).all_text_contents()
    assert len(rows) > before
    page.locator(".md-sidebar--secondary a").first.click()
    page.wait_for_url("**-run=*#*")
    expect(panel_rows(page)).to_have_text(rows)
    page.go_back()
    expect(panel_rows(page)).to_have_text(rows)
    return rows


def follow_menu(page, url):
    """Under instant navigation, which spares loading Plotly again."""
    if page.url != url:
        before = page.locator("article").element_handle()
        page.locator(".md-nav--primary").evaluate(
            "(menu, url) => [...menu.querySelectorAll('a')].find(link => link.href === url).click()", url
        )
        page.wait_for_function("article => !article.isConnected", arg=before)


def test_a_reader_walks_the_study_by_its_links_and_back(new_page, real_site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(real_site.url)
    page.evaluate("window.unreloaded = true")
    every_part = {"legend", "x title", "y title", "hover"}
    assert look_at_figures(page) == every_part
    links = page.locator(".md-sidebar--primary .md-nav__item--section", has_text="The study").get_by_role(
        "link"
    )
    visits = [(page.title(), [])]
    for name in links.all_inner_texts():
        links.get_by_text(name.strip(), exact=True).click()
        expect(page).not_to_have_title(visits[-1][0], timeout=PATIENCE)
        seen = look_at_figures(page)
        if "notebook" in name:  # its figures are its own, and it has cells in place of listings
            assert {"x title", "y title"} <= seen
        else:
            assert seen == every_part, name
            copy_a_listing(page)
        has_panel = page.locator("live-panel").count() > 0
        visits.append((page.title(), use_the_panel(page) if has_panel else []))
    assert len(visits) >= 8 and sum(bool(rows) for _, rows in visits) >= 5

    for title, rows in reversed(visits[:-1]):
        page.go_back()
        expect(page).to_have_title(title, timeout=PATIENCE)
        expect(panel_rows(page)).to_have_text(rows)
        page.mouse.wheel(0, -1)  # until the reader moves, the page holds the place that Back restored
        assert look_at_figures(page) == every_part, title
    assert page.evaluate("window.unreloaded")
    assert (page.errors, page.outside) == ([], [])


def test_both_figures_of_size_against_ap_are_drawn(page, real_site):
    page.goto(real_site.url + SPECIALIST_HEADS)
    draw_all(page)
    figures = page.locator(".ll-figure", has=page.locator(".ll-figure-title", has_text=TITLE)).all()
    assert len({figure.locator(".xtitle").text_content() for figure in figures}) == 2
    for figure in figures:
        assert figure.locator(".scatterlayer .trace").count() == 5
        assert figure.locator(".scatterlayer .point").count() == 25
        assert figure.locator(".shape-group path").count() == 2
    assert (page.errors, page.outside) == ([], [])


def test_specialist_heads_printed_at_once_has_every_figure(page, real_site):
    page.route("**/plotly.min.js", lambda route: None)  # still on its way
    page.goto(real_site.url + SPECIALIST_HEADS)
    paper = "".join("".join(printed_sheets(page)).split())
    figures = page.locator(".ll-figure:has(live-figure)").all()
    assert len(figures) >= 4
    for figure in figures:
        labels = figure.locator(".ll-still").first.locator("text").all_text_contents()
        assert labels and [label for label in labels if "".join(label.split()) not in paper] == []
    assert not page.locator(".ll-drawn").count()


@pytest.mark.parametrize("path", ["", SPECIALIST_HEADS], ids=["home", "specialist heads"])
def test_a_page_and_its_first_figure_are_readable_after_250_kb(page, real_site, path):
    """Reading waits neither for Plotly nor for the search index, so both are withheld."""
    withheld = ("plotly.min.js", "search_index.json")
    page.route(lambda url: url.endswith(withheld), lambda route: route.abort())
    page.goto(real_site.url + path, wait_until="networkidle")
    assert page.locator(CHARTS).first.locator(".ll-still text:visible").count() > 5
    paths = [
        real_site.root / "site" / url.removeprefix(real_site.url)
        for url in set(page.requests)
        if url.startswith("http") and not url.endswith(withheld)
    ]
    files = [path / "index.html" if path.is_dir() else path for path in paths]
    sizes = {file.name: len(gzip.compress(file.read_bytes())) for file in files}
    assert "index.html" in sizes
    assert sum(sizes.values()) <= 250_000, sizes


def test_every_page_draws_cleanly_and_passes_axe_in_both_palettes(page, real_site, axe):
    folder = real_site.root / "site"
    files = [file for file in sorted(folder.rglob("index.html")) if 'class="ll-' in file.read_text("utf-8")]
    paths = [file.relative_to(folder).as_posix().removesuffix("index.html") for file in files]
    assert SPECIALIST_HEADS in paths
    faults = []
    page.goto(real_site.url, wait_until="networkidle")
    for path in paths:
        follow_menu(page, real_site.url + path)
        page.add_style_tag(content="* { transition: none !important }")  # or axe sees colours half-way
        draw_all(page)
        for scheme in ("default", "slate"):
            page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
            faults += [f"{path} ({scheme}) {fault}" for fault in axe(page)]
    assert not faults, "\n".join(faults)
    assert (page.errors, page.outside) == ([], [])
