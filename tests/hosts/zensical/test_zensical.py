"""The Markdown extension, under a real Zensical."""

import json

import pytest

from tests.hosts.labs import FILES, MEAN, configure, notebook, ran, text
from tests.hosts.served import Served

CLAIM = f"# Home\n\n{{% claim {MEAN} > 100 %}}It scores well.{{% endclaim %}}\n"


@pytest.fixture
def site(project):
    return configure(project.write(FILES), more="  - live_lab\nwatch: [lab]\n")


def build(project):
    done = project.run("zensical", "build")
    assert done.returncode == 0, done.stdout + done.stderr


def numbers(project):
    return json.loads((project.root / "site/assets/live-lab/numbers.json").read_bytes())


def test_the_starter_has_the_same_numbers_as_under_mkdocs(project):
    for name in ("mkdocs.yml", "docs/index.md"):
        (project.root / name).unlink()
    assert project.live_lab("new", ".").returncode == 0
    build(project)
    published, table = numbers(project), project.page().select_one(".ll-table").get_text()
    assert (
        project.page().select("live-figure")
        and (project.root / "site/assets/live-lab/plotly.min.js").exists()
    )
    assert project.live_lab("clean", "--all").returncode == 0
    project.build("--strict")
    assert len(published["index.md"]) > 10
    assert (numbers(project), project.page().select_one(".ll-table").get_text()) == (published, table)


def test_zensicals_own_cache_hides_no_edit_and_drops_no_file(site):
    build(site)
    build(site)
    assert ran(site) == ["demo", "demo"]
    assert (site.root / "site/assets/live-lab/live-lab.js").exists()
    site.replace("lab/helper.py", "100", "200")
    build(site)
    assert "The score is 202." in text(site)


def test_a_false_claim_fails_every_build(site):
    build(site.write({"docs/index.md": CLAIM}))
    site.replace("lab/helper.py", "100", "-10")
    for _ in range(2):
        done = site.run("zensical", "build")
        assert done.returncode != 0
        assert 'index.md:3: This claim is false: "It scores well."' in done.stdout + done.stderr


def test_a_nested_page_gets_its_title_its_links_and_its_assets(site):
    page = f"""\
        ---
        title: 'Top {{{{ results("demo").max("score") }}}}'
        ---
        ## Mean {{{{ {MEAN} }}}}

        {{{{ ref("lab.helper.bonus") }}}}
        """
    build(site.write({"docs/a/b.md": page, "docs/code.md": '{{ source("lab.helper.bonus") }}'}))
    html = site.page("a/b/index.html")
    assert html.title.text.startswith("Top 103") and html.select_one("h2#mean-102")
    assert html.select_one("a.ll-ref")["href"] == "../../code/#source-lab.helper.bonus"
    assert html.select_one('script[src="../../assets/live-lab/live-lab.js"]')


def test_the_server_survives_an_error_and_leaves_no_old_page_to_a_build(site):
    site.write({"docs/index.md": CLAIM})
    with Served(site, host="zensical") as server:
        server.shows("It scores well.")
        site.write({"lab/helper.py": "def bonus():\n    return -10\n"})
        server.shows("This claim is false")
        server.until(lambda: not any((site.root / ".cache").glob("[0-9]*")))
    assert site.run("zensical", "build").returncode != 0


def test_a_notebooks_saved_outputs_are_not_published_unasked(site):
    saved = {"outputs": [{"output_type": "stream", "name": "stdout", "text": "saved output"}]}
    site.write({"docs/n.ipynb": notebook("print('fresh', 'output')", saved)})

    def with_options(options):
        configure(site, f"[live-lab, mkdocs-jupyter: {{{options}}}]", "  - live_lab\n")

    with_options("")
    done = site.run("zensical", "build")
    assert done.returncode != 0
    assert "n.ipynb: Zensical would publish old outputs" in done.stdout + done.stderr
    with_options("execute: true, cache: false, allow_errors: false")
    build(site)
    assert "fresh output" in text(site, "n/index.html")
    with_options("execute_ignore: [n.ipynb]")
    build(site)
    assert "saved output" in text(site, "n/index.html")
