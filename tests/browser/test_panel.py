"""The panel over its stored grid."""

import json
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from tests.panel_site import ODD, panel_project, publish

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect


@pytest.fixture(scope="module")
def panels(tmp_path_factory):
    return panel_project(tmp_path_factory.mktemp("panels"))


@pytest.fixture(scope="module")
def site(panels, serve):
    return publish(panels, serve)


def visit(page, url, name="sweep"):
    page.goto(url)
    panel = page.locator(f"#try-{name}")
    panel.wait_for(state="attached")
    return panel


def address(page):
    """Playwright's `page.url` lags behind a script's change."""
    return page.evaluate("location.href")


def ranking(panel):
    return [
        (row.locator("th").text_content(), row.locator(".ll-panel-value").text_content())
        for row in panel.locator("tbody tr").all()
    ]


def test_a_stored_run_shows_within_the_click_and_downloads_nothing(page, site):
    panel = visit(page, site)
    page.wait_for_load_state("networkidle")
    before = list(page.requests)
    shown = panel.evaluate(
        "p => { p.querySelector('[value=lean]').click(); return p.querySelector('strong').textContent }"
    )
    assert shown == "0.915"
    assert panel.locator("[aria-current] .ll-panel-origin").text_content() == "stored"
    assert all("favicon" in url for url in page.requests[len(before) :])  # Chromium asks at each new address
    assert not [
        url
        for url in before
        if any(part in url for part in ("pyodide", "worker.js", "live-lab/lab/", "plotly"))
    ]
    assert page.errors == page.outside == []


def test_a_suggestion_adds_its_runs_ranked_among_the_reference_lines(page, site):
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    assert ranking(panel) == [
        ("Bayes", "0.990"),
        ("lean · width 8", "0.955"),
        ("Teacher", "0.900"),
        ("plain · width 8", "0.705"),
        ("plain · width 4", "0.665"),
        ("rich · width 8", "0.455"),
    ]
    bars = [bar.bounding_box()["width"] for bar in panel.locator(".ll-panel-bar").all()]
    assert bars[3] / bars[0] == pytest.approx(0.705 / 0.99, abs=0.01)
    assert panel.locator(".ll-panel-point").count() == 4
    assert panel.locator(".ll-panel-line").count() == 2


def test_the_address_restores_the_settings_and_the_runs(new_page, site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    panel.get_by_role("radio", name="2", exact=True).check()
    page.wait_for_url("**/*sweep.width=2*")
    panel.get_by_role("button", name="Copy link").click()
    expect(panel.locator(".ll-panel-news")).to_have_text("Link copied.")
    other = visit(new_page(), page.evaluate("navigator.clipboard.readText()"))
    assert ranking(other) == ranking(panel)
    assert other.get_by_role("radio", name="2", exact=True).is_checked()


def test_a_shared_address_is_checked_and_starts_nothing(page, site):
    runs = ["width:6", "width:65", "width:6.5", "width:0x10", f"head:{ODD}", "steps:1e9", "width:8.0,rate:1"]
    query = urlencode({"sweep-run": runs, "sweep.head": ODD, "sweep.width": "7"}, doseq=True)
    panel = visit(page, f"{site}?{query}")
    page.wait_for_load_state("networkidle")
    assert ranking(panel)[2:] == [("width 8", "0.705"), ("width 6", "")]
    expect(panel.get_by_role("button", name="Run here")).to_be_visible()
    assert panel.get_by_role("spinbutton", name="width").input_value() == "7"
    assert panel.get_by_role("radio", name="plain").is_checked()
    assert not [worker for worker in page.workers if "live-lab" in worker.url]
    assert page.errors == page.outside == []


@pytest.mark.parametrize("typed", ["65", "0", "2.5"])
def test_a_value_out_of_bounds_is_refused(page, site, typed):
    panel = visit(page, site)
    field = panel.get_by_role("spinbutton", name="width")
    field.fill(typed)
    field.press("Enter")
    expect(panel.locator(".ll-panel-note")).to_have_text("width must be a whole number from 1 to 64")
    assert panel.locator("[data-key]").count() == 1
    assert not [url for url in page.requests if "worker.js" in url]


def test_a_refused_number_stays_refused_when_another_control_is_touched(page, site):
    panel = visit(page, site)
    field = panel.get_by_role("spinbutton", name="width")
    field.press_sequentially("640")  # its first digits are within the bounds
    panel.get_by_role("radio", name="lean").check()
    assert field.input_value() == "640"
    expect(panel.locator(".ll-panel-note")).to_have_text("width must be a whole number from 1 to 64")
    assert "64" not in address(page).partition("?")[2]
    field.fill("8")
    field.press("Enter")
    assert panel.get_by_role("status").first.inner_text().split() == ["Score", "0.955", "stored"]


@pytest.mark.parametrize(
    ("name", "typed", "taken"),
    [
        ("rate", "0,5", "0.5"),
        ("rate", "1,25", "1.25"),
        ("rate", " .5 ", "0.5"),
        ("rate", "5e-1", "0.5"),
        ("rate", "0,5,1", None),
        ("rate", "1/2", None),
        ("steps", "20,000", "20000"),
        ("steps", "2,5", None),
        ("steps", "１２", "12"),
    ],
)
def test_a_typed_number_means_what_its_reader_meant_or_is_refused(page, site, name, typed, taken):
    field = visit(page, site).get_by_role("spinbutton", name=name)
    field.press_sequentially(typed)
    field.blur()
    assert parse_qs(urlsplit(address(page)).query).get(f"sweep.{name}") == ([taken] if taken else None)
    assert field.get_attribute("aria-invalid") == ("false" if taken else "true")


@pytest.mark.parametrize("typed", ["2", "7", "640"])
def test_the_first_click_in_the_table_after_typing_counts(page, site, typed):
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    panel.get_by_role("spinbutton", name="width").press_sequentially(typed)
    remove = panel.get_by_role("button", name="Remove: rich · width 8")
    remove.click(delay=50)
    expect(remove).to_have_count(0)


def test_on_a_phone_a_suggestions_answer_comes_into_view(new_page, site):
    page = new_page(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").tap()
    for head in ("lean", "rich"):
        expect(panel.get_by_role("row", name=f"{head} · width 8")).to_be_in_viewport(ratio=1)


def test_the_table_of_contents_and_back_keep_the_runs_and_their_address(page, site):
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    runs, before = ranking(panel), address(page)
    page.locator(".md-sidebar--secondary").get_by_role("link", name="Further down").click()
    page.wait_for_url(f"{before}#further-down")
    assert ranking(panel) == runs
    page.go_back()
    page.wait_for_url(before)
    assert ranking(panel) == runs
    assert page.errors == []


def test_the_runs_are_there_again_after_another_page(page, site):
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    runs = ranking(panel)
    page.locator("article").get_by_role("link", name="Stored").click()
    page.locator("article").get_by_role("link", name="Live").click()
    page.wait_for_url("**/sub/path/?*sweep-run=*")
    assert ranking(panel) == runs


def test_an_authors_link_to_other_runs_on_the_same_page_shows_them(page, site):
    panel = visit(page, site)
    panel.get_by_role("button", name="All heads at 8").click()
    page.get_by_role("link", name="Wide").click()
    expect(panel.locator("[data-key]")).to_have_count(1)
    assert ranking(panel)[-1] == ("plain · width 8 · steps 1 · level 1 · rate 1", "0.705")


def test_a_german_site_writes_and_reads_german_numbers(page, panels, serve, tmp_path):
    call = 'panel("harvest", live=true, x="year", formats={"tonnes": ",.2f", "share": ".1%"})'
    config = "INHERIT: mkdocs.yml\ndocs_dir: german\ntheme: {language: de}\nsite_url: null\n"
    panels.write({"german.yml": config, "german/index.md": f"{{{{ {call} }}}}"})
    panels.build("-f", "german.yml", "-d", tmp_path)
    panel = visit(page, serve(tmp_path), "harvest")
    assert panel.locator(".ll-panel-choice").all_text_contents() == ["2022", "2023", "0,5", "1.500"]
    assert "2023" in panel.locator(".ll-panel-x-tick").all_text_contents()
    field = panel.get_by_role("spinbutton", name="dose")
    field.fill("1.500")
    field.press("Enter")
    cells = panel.locator("[aria-current] td").all_text_contents()
    assert cells[:3] == ["1.538,25", "12,5\xa0%", "stored"]
    assert page.errors == []


def test_a_panel_works_if_its_first_script_arrives_last(page, site):
    def late(route):
        page.wait_for_timeout(500)
        route.continue_()

    page.route("**/elements.js", late)
    visit(page, site).get_by_role("button", name="All heads at 8").click()
    assert page.errors == []


def test_the_plot_has_round_ticks_around_its_runs(page, site):
    panel = visit(page, site)
    expect(panel.locator(".ll-panel-y-tick")).to_have_text(["0.4", "0.5", "0.6", "0.7", "0.8", "0.9", "1"])
    expect(panel.locator(".ll-panel-x-tick")).to_have_text(["2,000", "4,000", "6,000", "8,000"])


def test_panels_on_one_page_keep_their_own_runs(page, site):
    first, second = visit(page, f"{site}stored/"), page.locator("#try-sweep-2")
    second.get_by_role("radio", name="8").check()
    page.reload()
    expect(second.locator("[data-key]")).to_have_count(2)
    assert ranking(second) == [("width 2", "0.645"), ("width 8", "0.705")]  # it ranks the smallest first
    assert ranking(first) == [("plain · width 2", "0.645")]


def test_on_a_partial_grid_the_other_controls_follow_and_text_stays_text(page, site):
    panel = visit(page, f"{site}stored/", "sparse")
    panel.get_by_role("radio", name="3", exact=True).check()
    assert panel.get_by_role("radio", name=ODD).is_checked()
    page.reload()
    expect(panel.locator("[data-key]")).to_have_count(2)
    assert ranking(panel) == [(f"{ODD} · depth 3", str(3 * len(ODD) - 5.5)), ("flat · depth 1", "-1.5")]
    assert panel.locator("img").count() == 0


def test_many_values_get_a_menu_and_a_missing_score_ranks_last(page, site):
    panel = visit(page, f"{site}stored/", "many")
    for value in ("7", "16"):
        panel.get_by_role("combobox", name="n").select_option(value)
    assert ranking(panel) == [("n 16", "4"), ("n 0", "0"), ("n 7", "—")]


def test_curves_are_drawn_once_their_fold_opens_and_ranked_by_their_end(page, site):
    panel = visit(page, f"{site}stored/", "curve")
    page.get_by_text("Folded").click()
    panel.get_by_role("button", name="Both").click()
    assert ranking(panel) == [("rate 0.5", "0.0625"), ("rate 0.1", "0.6561")]
    assert [len(line.get_attribute("points").split()) for line in panel.locator("polyline").all()] == [5, 5]


def test_the_keyboard_reaches_everything_and_keeps_its_place(page, site):
    panel = visit(page, site)
    panel.get_by_role("button", name="In between").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert panel.get_by_role("status").first.inner_text().split() == ["Score", "0.705", "stored"]
    panel.get_by_role("button", name="Remove").first.press("Enter")
    page.keyboard.press("Enter")
    assert panel.locator("[data-key]").count() == 0
    expect(panel.get_by_role("button", name="Clear")).to_be_focused()


def test_instant_navigation_brings_working_panels(page, site):
    visit(page, site).get_by_role("button", name="All heads at 8").click()
    page.evaluate("window.unreloaded = true")
    page.locator("article").get_by_role("link", name="Stored").click()
    page.locator("#try-sweep-2").get_by_role("radio", name="4").check()
    assert page.locator("#try-sweep-2 [data-key]").count() == 2
    page.go_back()
    expect(page.locator("#try-sweep [data-key]")).to_have_count(4)
    assert page.evaluate("window.unreloaded")
    assert page.errors == []


@pytest.mark.parametrize(
    ("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360), ("dark", 360)]
)
def test_both_palettes_are_accessible_and_fit_a_phone(new_page, site, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    panel = visit(page, f"{site}?sweep-run=width:6")
    panel.get_by_role("button", name="All heads at 8").click()
    assert (
        page.locator("body").get_attribute("data-md-color-scheme")
        == {"light": "default", "dark": "slate"}[scheme]
    )
    assert axe(page, "live-panel") == []
    for box in (page.locator("html"), panel.locator(".ll-panel-runs")):
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_without_javascript_the_stored_runs_are_a_table(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(site)
    rows = page.locator("live-panel tbody tr:visible")
    assert rows.count() == 9
    assert rows.first.inner_text().split()[:2] == ["8", "lean"]
    assert page.locator("live-panel button:visible").count() == 0


def test_the_stock_theme_works_from_a_file_and_indexes_no_runs(page, panels, site, tmp_path):
    panels.write({"stock.yml": "INHERIT: mkdocs.yml\ntheme: {name: mkdocs, highlightjs: false}\n"})
    panels.build("-f", "stock.yml", "-d", tmp_path)
    panel = visit(page, (tmp_path / "index.html").as_uri())
    panel.get_by_role("button", name="In between").click()
    expect(panel.get_by_role("alert")).to_contain_text("only on a served site")
    panel.get_by_role("button", name="All heads at 8").click()
    assert ("lean · width 8 · rate 1", "0.955") in ranking(panel)
    for folder in (tmp_path, panels.root / "site"):
        assert "0.955" not in json.dumps(json.loads((folder / "search/search_index.json").read_bytes()))
