"""Tables and figures as readers meet them."""

import csv
import json
from itertools import combinations
from types import SimpleNamespace

import pytest

from tests.browser.support import gallery
from tests.project import Project

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LIGHT_BLUE, DARK_BLUE = "rgb(0, 114, 178)", "rgb(61, 155, 224)"


@pytest.fixture(scope="module")
def site(browser, serve, tmp_path_factory):
    """Material under a sub-path, and the stock theme with flat URLs as files."""
    project = Project(tmp_path_factory.mktemp("gallery") / "my galléry")
    url = serve(project.root / "site", "/sub/path/")
    configs = {"mkdocs.yml": gallery.MATERIAL.format(url=url), "stock.yml": gallery.STOCK}
    project.write(gallery.FILES | configs).build("--strict")
    project.build("--strict", "-f", "stock.yml", "-d", "stock")
    return SimpleNamespace(url=url, files=(project.root / "stock").as_uri() + "/", root=project.root)


def drawn(page, n=0):
    figure = page.locator(".ll-figure").nth(n)
    figure.scroll_into_view_if_needed()
    figure.and_(page.locator(".ll-drawn")).wait_for()
    return figure


def await_line_color(page, color):
    page.wait_for_function("color => document.querySelector('.js-line').style.stroke === color", arg=color)


def plotly_requests(page):
    return sum(url.endswith("plotly.min.js") for url in page.requests)


def boxes(locator):
    return locator.evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


def column(table, n):
    return table.locator(f"tbody td:nth-child({n})").all_inner_texts()


def test_instant_navigation_draws_with_one_plotly_and_follows_the_palette(page, site):
    page.goto(site.url, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    drawn(page)
    page.get_by_text("To the figures").click()
    page.get_by_text("To the tables").wait_for()
    figure = drawn(page)
    assert figure.locator(".scatterlayer .point").count() == 25
    figure.locator(".scatterlayer .point").first.hover(force=True)
    figure.locator(".hovertext").wait_for()
    (whole,) = boxes(figure.locator("live-figure"))
    for part in (".legendtext", ".xtitle", ".ytitle", ".annotation-text", ".hovertext"):
        assert overlap(boxes(figure.locator(part))[0], whole), part
    await_line_color(page, LIGHT_BLUE)
    page.locator("label[title=Dark]").click()
    await_line_color(page, DARK_BLUE)

    page.get_by_text("To the tables").click()
    page.get_by_role("button", name="score").click()
    assert column(page.locator("table").first, 1) == ["b9", "c", "b10", "a"]
    page.go_back()
    drawn(page)
    await_line_color(page, DARK_BLUE)
    assert page.evaluate("window.sameDocument")
    assert (plotly_requests(page), page.errors, page.outside) == (1, [], [])


def test_plotly_loads_when_a_figure_nears_the_screen_and_nothing_moves(page, site):
    page.goto(site.url + "far/", wait_until="networkidle")
    before = page.evaluate("document.documentElement.scrollHeight")
    assert plotly_requests(page) == 0
    drawn(page)
    assert plotly_requests(page) == 1
    assert page.evaluate("document.documentElement.scrollHeight") == before


def test_close_reference_lines_have_labels_clear_of_each_other_and_the_data(page, site):
    page.goto(site.url + "deep/figures/")
    figure = drawn(page)
    assert figure.locator(".annotation-text").all_text_contents() == ["teacher", "Bayes"]
    teacher, bayes = boxes(figure.locator(".annotation-text"))
    (area,), (whole,) = boxes(figure.locator(".nsewdrag")), boxes(figure.locator("live-figure"))
    assert bayes["bottom"] <= teacher["top"] + 1
    assert area["right"] <= teacher["left"] < teacher["right"] <= whole["right"]
    for line in boxes(figure.locator(".shape-group path")):
        assert area["top"] <= line["top"] < teacher["bottom"] + 10


def test_figures_in_a_hidden_tab_and_a_closed_fold_draw_at_full_width(page, site):
    page.goto(site.url + "hidden/")
    for n, opener in enumerate([".tabbed-labels >> text=Bars", "summary"]):
        page.locator(opener).click()
        figure = drawn(page, n)
        width = figure.locator(".main-svg").first.bounding_box()["width"]
        assert width == pytest.approx(figure.bounding_box()["width"], abs=1)
        assert figure.locator(".barlayer .point").count() == 25
    assert page.errors == []


def test_the_stock_theme_works_from_files_in_both_modes(page, site):
    page.goto(site.files + "deep/figures.html")
    drawn(page)
    await_line_color(page, LIGHT_BLUE)
    page.evaluate("document.documentElement.dataset.bsTheme = 'dark'")  # as the theme's own switch does
    await_line_color(page, DARK_BLUE)
    page.goto(site.files + "tables.html")
    with page.expect_download() as download:
        page.get_by_text("Download CSV").first.click()
    assert download.value.path().read_text("utf-8-sig") == "name,score\nb10,1000.5\nb9,-2.0\na,\nc,30.0\n"
    assert page.outside == []


def test_on_a_phone_nothing_is_cut_off_or_overlaps(new_page, site):
    page = new_page(**PHONE)
    for path, n in [("deep/figures/", 0), ("kinds/", 1)]:
        page.goto(site.url + path)
        figure = drawn(page, n)
        (whole,), (area,) = boxes(figure.locator("live-figure")), boxes(figure.locator(".nsewdrag"))
        labels = boxes(figure.locator(".legendtext, .xtick text, .ytick text, .xtitle, .ytitle"))
        assert all(
            whole["left"] - 2 <= label["left"] and label["right"] <= whole["right"] for label in labels
        )
        assert not any(overlap(a, b) for a, b in combinations([*labels, area], 2))
        assert area["width"] > 220 and area["height"] > 180
        assert n or {"teacher", "Bayes"} <= set(figure.locator(".legendtext").all_text_contents())
    page.goto(site.url + "tables/")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_any_plotly_figure_draws_with_pinned_colours_and_follows_the_window(page, site):
    page.goto(site.url + "kinds/")
    figure = drawn(page)
    assert figure.locator(".hm image").count() == 1
    scale = page.evaluate("document.querySelector('.js-plotly-plot')._fullData[2].colorscale")
    assert scale == [[0, "white"], [1, "#0072b2"]]
    await_line_color(page, "rgb(196, 111, 160)")
    page.set_viewport_size({"width": 500, "height": 900})
    page.wait_for_function(
        "Math.round(document.querySelector('.main-svg').getBoundingClientRect().width) === 560"
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 500  # subplots scroll, the page does not
    assert page.errors == []


def test_text_stays_text_in_every_label(page, site):
    page.goto(site.url + "hostile/")
    figure = drawn(page)
    for label in (".ll-figure-title", ".xtick text", ".ytitle", ".legendtext", "figcaption"):
        shown = figure.locator(label).first.text_content()  # where it wraps, it lacks a space
        assert gallery.HOSTILE.replace(" ", "") in shown.replace(" ", "")
    assert figure.locator(".annotation-text").text_content() == "<b>bold</b>"
    figure.locator(".barlayer .point").first.hover(force=True)
    assert gallery.HOSTILE in figure.locator(".hovertext .nums").text_content()
    assert page.errors == []


def test_without_javascript_a_figure_is_its_picture_and_its_table(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(site.url + "deep/figures/")
    figure = page.locator(".ll-figure").first
    assert figure.locator("svg text:visible", has_text="siblings").count() == 1
    assert figure.locator("table").is_visible() and figure.locator("tbody tr").count() == 25
    assert not figure.locator("button:visible").count()


def test_an_author_s_plotly_figure_has_a_picture_for_each_palette(new_page, site):
    pytest.importorskip("kaleido")
    shown = set()
    for scheme in ("light", "dark"):
        page = new_page(color_scheme=scheme)
        page.route("**/plotly.min.js", lambda route: route.abort())
        page.goto(site.url + "kinds/", wait_until="networkidle")
        picture = page.locator(".ll-figure").first.locator("img:visible")
        assert picture.evaluate("image => image.naturalWidth") > 300
        shown.add(picture.get_attribute("src"))
    assert len(shown) == 2


@pytest.mark.parametrize("script", ["plotly.min.js", "figures.js"])
def test_if_a_script_cannot_load_the_picture_stays(page, site, script):
    page.route(f"**/{script}", lambda route: route.abort())
    page.goto(site.url + "deep/figures/", wait_until="networkidle")
    assert page.locator(".ll-figure").first.locator("svg text:visible", has_text="siblings").count() == 1


def test_the_keyboard_sorts_a_table_and_opens_the_data_of_a_figure(page, site):
    page.goto(site.url + "tables/", wait_until="networkidle")
    table = page.locator("live-table").first
    table.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert column(table, 1) == ["a", "b9", "b10", "c"]
    page.keyboard.press("Tab")
    for order in (["-2", "30", "1,000", "—"], ["1,000", "30", "-2", "—"], ["1,000", "-2", "—", "30"]):
        page.keyboard.press("Enter")
        assert column(table, 2) == order

    page.goto(site.url + "far/", wait_until="networkidle")
    page.get_by_role("button", name="Show data").press("Enter")
    assert page.locator(".ll-figure table").is_visible()


def test_ten_thousand_rows_sort_and_download(page, site):
    page.goto(site.url + "large/")
    page.locator(".ll-sort").last.click()
    assert page.evaluate("document.querySelector('tbody td').textContent") == "9,999"
    assert page.evaluate("document.querySelector('tbody').lastElementChild.checkVisibility()") is False
    with page.expect_download() as download:
        page.locator("a[download]").click()
    assert len(list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))) == 10_001
    page.locator(".ll-more").click()
    assert page.evaluate("document.querySelector('tbody').lastElementChild.checkVisibility()")


@pytest.mark.parametrize("folder", ["site", "stock"])
def test_search_finds_a_figure_by_its_title_and_holds_none_of_its_data(site, folder):
    index = json.loads((site.root / folder / "search/search_index.json").read_text("utf-8"))
    text = " ".join(entry["text"] for entry in index["docs"] if "figures" in entry["location"])
    assert "one-class specialist" in text
    assert "siblings" not in text and "0.9" not in text


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(new_page, site, axe, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(site.url + "tables/", wait_until="networkidle")
    assert axe(page) == []
    page.goto(site.url + "deep/figures/")
    drawn(page).get_by_role("button", name="Show data").click()
    assert axe(page) == []
