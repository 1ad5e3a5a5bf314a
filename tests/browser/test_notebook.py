"""A notebook's page, in Chromium."""

import pytest

from tests.hosts.labs import notebook
from tests.project import Project

CONFIG = """
    site_name: Test
    theme:
      name: material
      font: false
      features: [navigation.instant]
      palette:
        - {media: "(prefers-color-scheme: light)", scheme: default}
        - {media: "(prefers-color-scheme: dark)", scheme: slate}
    plugins: [live-lab]
    nav: [index.md, deep/plots.ipynb]
    """
PLOT = "import plotly.graph_objects as go\ngo.Figure(go.Bar(y=[1, 2, 3])).show()"


@pytest.fixture(scope="module")
def url(tmp_path_factory, serve):
    project = Project(tmp_path_factory.mktemp("notebook"))
    plots = notebook("md:# Plots\n\nTake $x^2$.", PLOT, "6 * 7")
    project.write({"mkdocs.yml": CONFIG, "docs/deep/plots.ipynb": plots}).without_kaleido().build("--strict")
    return serve(project.root / "site", "/sub/")


@pytest.mark.parametrize("palette", ["light", "dark"])
def test_a_notebook_draws_and_typesets_with_nothing_from_outside(url, new_page, axe, palette):
    page = new_page(color_scheme=palette)
    page.goto(url)
    page.get_by_role("link", name="Plots").first.click()
    page.wait_for_function("document.querySelectorAll('live-figure .bars .point').length === 3")
    assert page.locator("article math").is_visible()
    assert sum("plotly" in request for request in page.requests) == 1
    assert axe(page, "article") == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this notebook").click()
    assert download.value.suggested_filename == "plots.ipynb"
    assert (page.errors, page.outside) == ([], [])
