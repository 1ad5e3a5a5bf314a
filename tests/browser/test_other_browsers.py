"""A short walk through this project's site in Firefox and in WebKit. It leaves screenshots in `tmp_path`."""

import pytest

from tests.browser.support.listings import SOURCE_OF, assert_equals_file
from tests.browser.support.other_browsers import Reader, firefox, webkit
from tests.panel_site import need_runtime


@pytest.fixture(params=[firefox, webkit])
def reader(request, tmp_path):
    with request.param() as driver:
        driver.set_window_size(1300, 1000)
        yield Reader(driver, tmp_path)


def see_a_figure(reader):
    chart = ".ll-figure:has([data-spec*=markers])"
    reader.show(chart)
    reader.find(f"{chart}.ll-drawn")
    frame = reader.box(reader.show(chart))
    reader.point_at(reader.find(f"{chart} .scatterlayer .point"))
    for part in (".legendtext", ".xtitle", ".ytitle", ".hovertext"):
        box = reader.box(reader.find(f"{chart} {part}"))
        assert box["height"] > 0 and frame["top"] <= box["top"] < frame["bottom"], part


def see_a_pop_up(reader):
    number = reader.show(".ll-number")
    is_open = "return parseFloat(getComputedStyle(arguments[0], '::after').width) > 50"
    assert not reader.run(is_open, number)
    reader.point_at(number)
    reader.wait_for(is_open, number)
    reader.photograph("pop-up")


def copy_a_listing(reader):
    listing = reader.show(".ll-listing")
    reader.find(".ll-listing [title='Copy to clipboard']").click()
    reader.photograph("listing")
    assert_equals_file(reader.clipboard(), *reader.run(f"return ({SOURCE_OF})(arguments[0])", listing))


def see_a_formula(reader):
    reader.show(".ll-maths-block:has(mfrac)")
    reader.wait_for("return [...document.fonts].some(f => f.family.includes('Math') && f.status == 'loaded')")
    above, below = (reader.box(reader.find(f".ll-maths-block mfrac > :nth-child({n})")) for n in (1, 2))
    assert above["top"] < below["top"] and above["bottom"] < below["bottom"]
    reader.photograph("formula")


def runs(reader):
    return reader.run(
        "return [...document.querySelectorAll('live-panel [data-key]')].map(row => row.textContent)"
    )


def test_a_reader_walks_from_home_through_two_pages_and_back(reader, real_site):
    reader.driver.get(real_site.url)
    reader.run("window.unreloaded = true")
    see_a_figure(reader)

    reader.follow("Specialist heads")
    see_a_figure(reader)
    reader.photograph("figure")
    see_a_pop_up(reader)
    copy_a_listing(reader)
    reader.find("live-panel [data-key]")
    reader.show(".ll-panel-suggestion:not(:has(small))").click()
    chosen = runs(reader)
    assert len(chosen) > 1
    reader.photograph("panel")
    reader.find(".md-sidebar--secondary a").click()
    reader.wait_for("return location.hash && location.search.includes('-run=')")
    assert runs(reader) == chosen

    reader.follow("Knowledge distillation")
    see_a_formula(reader)

    reader.driver.back()
    reader.wait_for("return document.title.startsWith('Specialist heads')")
    reader.find("live-panel [data-key]")
    assert runs(reader) == chosen
    assert reader.run("return window.unreloaded")


@pytest.mark.parametrize("reader", [firefox], indirect=True)
def test_a_reader_trains_a_specialist(reader, real_site):
    """Not in WebKitGTK 2.50, where Pyodide does not start even on a page of its own."""
    need_runtime()
    reader.driver.get(f"{real_site.url}methods/specialist-heads/")
    reader.find("live-panel [data-key]")
    reader.show(".ll-panel-number[aria-label^='Training steps']").send_keys("50")
    reader.show(".ll-panel-run").click()
    outcome = "return document.querySelector('[data-state=computed], .ll-panel-problem:not(:empty)')"
    assert "computed here" in reader.wait_for(outcome, seconds=120).text
