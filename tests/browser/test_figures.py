"""Figures as readers meet them: the picture, Plotly in its place, zooming, printing."""

import io
import re
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.browser.support import gallery
from tests.browser.support.printing import printed_sheets
from tests.project import Project

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

LAB = """\
import datetime
import random

from site_builder import experiment

PLACES = {"strain": ["wild", "mutant"], "site": ["north", "south"]}


@experiment(grid={"dose": [1, 10, 100, 1000], **PLACES, "seed": [0, 1]})
def growth(dose, strain, site, seed):
    lethal = 30 if strain == "wild" else 300
    return {"alive": 0.95 / (1 + dose / lethal) - seed / 90 + 0.02 * (site == "north")}


def rain():
    start = datetime.date(2023, 11, 1)
    return [{"day": start + datetime.timedelta(days=n), "mm": 1000 + n * 37 % 90 * 10} for n in range(150)]


def cloud():
    import plotly.graph_objects as go

    xs = [random.Random(i).random() for i in range(60)]
    return go.Figure(go.Scattergl(x=xs, y=xs[::-1], mode="markers", marker={"size": 30, "color": "#ff0000"}))


def film():
    import plotly.express as px

    rows = {"x": [1, 2, 1, 2], "y": [1, 2, 3, 1], "t": [0, 0, 1, 1]}
    return px.bar(rows, x="x", y="y", animation_frame="t", range_y=[0, 3])


def sketch():
    from matplotlib.figure import Figure

    figure = Figure((4, 2))
    figure.gca().set_title("A peak")
    figure.gca().plot([1, 3, 2])
    return figure
"""
R = '{% set r = results("growth") %}\n'
LINE = (
    '{{ figure(r, "dose", "alive", "strain", log_x=true, lines={"half": 0.5}, formats=".1%",'
    ' labels={"dose": "Dose $\\\\mu g^2$"}) }}'
)
KINDS = [
    LINE,
    '{{ figure(r, "dose", "alive", ["strain", "site"], kind="bar") }}',
    '{{ figure(r, "dose", "alive", "strain", facet="site", log_x=true) }}',
    '{{ figure(r, "dose", "strain", "alive", kind="heatmap") }}',
    '{{ figure(run("lab.field.rain"), "day", "mm") }}',
]
FILES = {
    "lab/field.py": LAB,
    "docs/index.md": f"# Home\n\n{R}{LINE}\n\n{{{{ table(r, 'dose', 'strain', 'alive', formats='.1%') }}}}\n",
    "docs/kinds.md": f"# Kinds\n\n{R}" + "\n\n".join(KINDS),
    "docs/far.md": f"# Far\n\n{R}{gallery.GAP}\n\n{LINE}\n",
    "docs/clouds.md": "# Clouds\n\n" + '{{ figure(run("lab.field.cloud"), height=200) }}\n\n' * 10,
    "docs/made.md": '{{ figure(run("lab.field.film")) }}\n\n{{ figure(run("lab.field.sketch")) }}\n',
}


@pytest.fixture(scope="module")
def site(browser, serve, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("figures"))
    url = serve(project.root / "site", "/field/")
    config = gallery.MATERIAL.format(url=url).replace(": {colors: {pinned: purple}}", "")
    project.write(FILES | {"mkdocs.yml": config}).without_kaleido().build("--strict")
    return SimpleNamespace(url=url)


def drawn(page, n=0):
    figure = page.locator(".ll-figure").nth(n)
    figure.scroll_into_view_if_needed()
    figure.and_(page.locator(".ll-drawn")).wait_for()
    return figure


def labels(locator):
    """The text and the middle of each label."""
    return locator.evaluate_all("""all => all.map(each => {
        const box = each.getBoundingClientRect();
        const text = each.textContent.replace(/[\\s\\u200b]/g, "");
        return [text, box.left + box.width / 2 + scrollX, box.top + box.height / 2 + scrollY];
    })""")


def x_ticks(figure):
    return figure.locator(".xtick text").all_text_contents()


def zoom(page, figure, start, end):
    """Drags across the plot, between these shares of its width."""
    area = figure.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(area["x"] + start * area["width"], area["y"] + 0.2 * area["height"])
    page.mouse.down()
    page.mouse.move(area["x"] + end * area["width"], area["y"] + 0.8 * area["height"], steps=4)
    page.mouse.up()
    figure.get_by_role("button", name="Reset zoom").wait_for()


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desk", "phone"])
def test_plotly_takes_over_from_the_picture_and_nothing_moves(new_page, site, screen):
    still = new_page(**screen)
    still.route("**/plotly.min.js", lambda route: route.abort())
    still.goto(site.url + "kinds/", wait_until="networkidle")
    page = new_page(**screen)
    page.goto(site.url + "kinds/")
    for n in range(len(KINDS)):
        before = labels(still.locator(".ll-figure").nth(n).locator(".ll-still:visible text"))
        after = labels(drawn(page, n).locator(".ll-canvas text"))
        assert len(before) > 8
        assert sorted(text for text, _, _ in before) == sorted(text for text, _, _ in after if text)
        for text, x, y in before:
            assert any(text == same and abs(x - x2) < 4 and abs(y - y2) < 4 for same, x2, y2 in after), (
                n,
                text,
            )
    assert page.errors == []


def test_a_zoomed_log_axis_has_ticks_and_keeps_its_zoom_until_it_is_reset(page, site):
    page.goto(site.url)
    figure = drawn(page)
    whole = x_ticks(figure)
    assert whole == ["1", "10", "100", "1,000"]
    assert not figure.get_by_role("button", name="Reset zoom").is_visible()
    zoom(page, figure, 0.42, 0.58)
    figure.locator(".xtick text", has_text="30").wait_for()
    zoomed = x_ticks(figure)
    assert len(zoomed) >= 3 and all(10 < float(tick) < 100 for tick in zoomed)
    assert all(tick.endswith("%") for tick in figure.locator(".ytick text").all_text_contents())

    page.locator("label[title=Dark]").click()
    page.wait_for_function("document.querySelector('.js-line').style.stroke === 'rgb(61, 155, 224)'")
    assert x_ticks(figure) == zoomed

    figure.get_by_role("button", name="Reset zoom").click()
    figure.locator(".xtick text", has_text="1,000").wait_for()
    assert x_ticks(figure) == whole
    assert not figure.get_by_role("button", name="Reset zoom").is_visible()


def test_facets_zoom_together_and_a_double_click_undoes_it(page, site):
    page.goto(site.url + "kinds/")
    figure = drawn(page, 2)
    zoom(page, figure, 0.42, 0.58)
    figure.locator(".x2tick text", has_text="30").wait_for()
    assert figure.locator(".x2tick text").all_text_contents() == x_ticks(figure)
    page.wait_for_timeout(400)  # or Plotly takes the drag for the first click
    figure.locator(".nsewdrag").first.dblclick(force=True)
    figure.locator(".x2tick text", has_text="1,000").wait_for()


def test_a_hidden_series_stays_hidden_through_the_palette_switch(page, site):
    page.goto(site.url)
    figure = drawn(page)
    figure.locator(".legendtoggle").last.click()
    page.wait_for_function("document.querySelectorAll('.scatterlayer .trace').length === 1")
    page.locator("label[title=Dark]").click()
    page.wait_for_function("document.querySelector('.js-line').style.stroke === 'rgb(61, 155, 224)'")
    assert figure.locator(".scatterlayer .trace").count() == 1


def test_hover_has_the_digits_of_the_table(page, site):
    page.goto(site.url)
    in_table = page.locator(".ll-table tbody tr").first.locator("td").nth(1).inner_text()
    figure = drawn(page)
    figure.locator(".scatterlayer .trace").first.locator(".point").first.hover(force=True)
    assert re.fullmatch(r"\d\d\.\d% ± \d\.\d%", in_table)
    assert f"alive: {in_table}" in figure.locator(".hovertext").text_content()


def test_a_page_printed_at_once_has_its_figure(new_page, site):
    page = new_page(color_scheme="dark")
    page.goto(site.url + "far/")
    text = "".join(printed_sheets(page))
    assert not any(url.endswith("plotly.min.js") for url in page.requests)
    assert all(text.count(word) == 1 for word in ("mutant", "half", "1,000")), text
    page.emulate_media(media="print")
    ink = page.locator(".ll-still:visible text", has_text="mutant").evaluate(
        "text => getComputedStyle(text).fill"
    )
    assert ink == "rgb(36, 41, 47)"


def test_the_picture_follows_the_palette_before_plotly_comes(new_page, site):
    page = new_page(color_scheme="dark")
    page.route("**/plotly.min.js", lambda route: route.abort())
    page.goto(site.url)
    name = page.locator(".ll-still:visible text", has_text="mutant")
    assert name.evaluate("text => getComputedStyle(text).fill") == "rgb(221, 225, 231)"


def test_ten_webgl_figures_all_show_their_points(page, site):
    page.goto(site.url + "clouds/")
    figures = [drawn(page, n) for n in range(10)]
    for figure in (figures[0], figures[9]):
        figure.evaluate("figure => figure.scrollIntoView({block: 'center'})")
        picture = Image.open(io.BytesIO(page.screenshot(clip=figure.bounding_box()))).convert("RGB")
        red = sum(count for count, (r, g, b) in picture.getcolors(10**6) if r > 200 and g < 90 and b < 90)
        assert red > 2000
    assert page.errors == []


def test_an_animation_plays_and_a_picture_has_its_room_and_its_words(page, site):
    page.route("**/pictures/*", lambda route: route.abort())
    page.goto(site.url + "made/")
    picture = page.get_by_role("img", name="A peak")
    room = picture.bounding_box()
    page.unroute("**/pictures/*")
    page.reload()
    assert picture.evaluate("image => image.naturalWidth") > 300
    assert picture.bounding_box() == pytest.approx(room, abs=1)
    figure = drawn(page)
    figure.locator(".updatemenu-button").first.click()
    figure.locator(".slider-label", has_text="t=1").wait_for()
