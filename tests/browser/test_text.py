"""Listings, pop-ups, sorting and the Back button as readers meet them."""

import time

import pytest

from tests.browser.support.printing import printed_sheets
from tests.project import Project

CONFIG = """\
site_name: Text
site_url: {url}
theme: {{name: material, font: false, features: [navigation.instant, content.code.copy]}}
plugins: [live-lab]
"""
FUNCTION = '''\
def rows():
    """Values that a browser's own sorting gets wrong."""

    ids = [2**53 + 1, 2**53, 2**53 + 2]
    took = [datetime.timedelta(seconds=s) for s in (3600, 0.5, 90)]
    return {"name": ["b", "a", "c"], "id": ids, "took": [took[2], took[1], took[0]]}'''
GAP = '<div style="height: 1500px"></div>'
FILES = {
    "lab/données.py": f"import datetime\n\nN = 3\n\n\n{FUNCTION}\n",
    "docs/index.md": f"""\
        # Home

        There are {{{{ constant("lab.données.N") }}}} rows. {{% claim 2 > 1 %}}Yes.{{% endclaim %}}

        {{{{ source("lab.données.rows") }}}}

        {{{{ table(run("lab.données.rows")) }}}}

        {{{{ table(run("lab.données.rows"), folded=true) }}}}

        {GAP}

        [To the short page](short.md)

        {GAP}
        """,
    "docs/long.md": f"{{{{ table({[{'amount': n} for n in range(60)]}) }}}}",
    "docs/short.md": "# Short\n",
}


@pytest.fixture(scope="module")
def url(browser, serve, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("text"))
    url = serve(project.root / "site", "/sub/")
    project.write(FILES | {"mkdocs.yml": CONFIG.format(url=url)}).build("--strict")
    return url


def test_a_listing_is_copied_as_the_file_has_it(new_page, url):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(url)
    page.locator(".ll-listing button").click()
    assert page.evaluate("navigator.clipboard.readText()") == FUNCTION
    page.locator(".ll-listing code").select_text()
    page.keyboard.press("Control+C")
    assert page.evaluate("navigator.clipboard.readText()").rstrip() == FUNCTION
    assert page.errors == []


@pytest.mark.parametrize("selector", [".ll-number", ".ll-claim"])
@pytest.mark.parametrize("reach", ["hover", "focus"])
def test_escape_closes_a_pop_up_until_the_reader_comes_back(page, url, selector, reach):
    def is_open():
        return mark.evaluate("mark => getComputedStyle(mark, '::after').content") != "none"

    page.goto(url)
    mark = page.locator(selector)
    getattr(mark, reach)()
    assert is_open()
    page.keyboard.press("Escape")
    assert not is_open()
    page.locator("article h1").click()
    getattr(mark, reach)()
    assert is_open()


@pytest.mark.parametrize("heading", ["id", "took"])
def test_large_integers_and_durations_sort(page, url, heading):
    page.goto(url)
    table = page.locator("live-table").first
    table.get_by_role("button", name=heading).click()
    assert table.locator("td:first-child").all_inner_texts() == ["a", "b", "c"]


def test_a_long_table_prints_its_headings_on_every_sheet(page, url):
    page.goto(url + "long/")
    page.get_by_role("button", name="amount").wait_for()
    sheets = printed_sheets(page)
    assert len(sheets) > 1 and all("amount" in sheet for sheet in sheets)


def test_back_lands_where_the_reader_was_though_the_page_is_slow(page, url):
    def delay(route):
        time.sleep(0.4)
        route.continue_()

    page.goto(url, wait_until="networkidle")
    page.locator("summary").click()
    link = page.get_by_role("link", name="To the short page")
    link.scroll_into_view_if_needed()
    page.wait_for_function("history.state?.y === scrollY")
    before = link.bounding_box()["y"]
    link.click()
    page.get_by_role("heading", name="Short").wait_for()
    page.route(url, delay)
    page.go_back()
    link.wait_for()
    page.wait_for_function("history.state?.y === scrollY && scrollY > 0", timeout=5000)
    assert link.bounding_box()["y"] == pytest.approx(before, abs=2)
    assert page.locator("details live-table").is_visible()
