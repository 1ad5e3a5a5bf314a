"""`see` from one page to another, and citations beside it, in built sites."""

from urllib.parse import urldefrag, urljoin

import pytest

from tests.hosts.labs import FILES, MEAN, configure, text
from tests.project import Project

TABLE = '{{ table(results("demo"), "width", value="score", id="ID") }}\n\n'
PAGES = {
    "docs/index.md": '# Home\n\n## On {{ see("second") }}\n\nSee {{ see("second") }}.\n',
    "docs/deep/scores.md": "# Scores\n\n" + TABLE.replace("ID", "first") + TABLE.replace("ID", "second"),
}
BIBLIOGRAPHY = """
    @article{hinton2015,
      author = {Hinton, Geoffrey and Vinyals, Oriol and Dean, Jeff},
      title = {Distilling the Knowledge in a Neural Network},
      journal = {arXiv:1503.02531},
      year = {2015}
    }
    """
CITING = f"""
    # Home

    {{% claim {MEAN} > 100 %}}It scores {{{{ {MEAN} }}}} [@hinton2015].{{% endclaim %}}

    {{% include "./cited.txt" %}}

    {{{{ "[@nobody] and @nobody" }}}}

    {{{{ source("lab.demo.demo") }}}}

    {{{{ table([{{"name": "[@nobody]", "top@k": 1}}], id="scores") }}}}
    """


@pytest.mark.parametrize("host", ["mkdocs", "zensical"])
def test_a_link_reaches_a_table_on_another_page(project, host):
    configure(project.write(FILES | PAGES), more="  - live_lab\n")
    done = project.run(host, "build")
    assert done.returncode == 0, done.stdout + done.stderr
    home = project.page()
    link = home.select_one("article p a")
    folder, anchor = urldefrag(urljoin("/", link["href"]))
    caption = project.page(f"{folder[1:]}index.html").find(id=anchor).figcaption
    assert link.text == "Table 2" and caption.text.startswith("Table 2.")
    assert home.select_one(".md-nav--secondary a").text.strip() == "On Table 2"


@pytest.mark.parametrize("host", ["mkdocs", "zensical"])
def test_one_build_names_each_unknown_and_repeated_id(project, host):
    faulty = '# More\n\n{{ see("secnod") }}\n{{ 1 | id("first") }}\n{{ 2 | id("two") }} {{ see("two") }}\n'
    configure(project.write(FILES | PAGES | {"docs/more.md": faulty}), more="  - live_lab\n")
    done = project.run(host, "build")
    log = done.stdout + done.stderr
    assert done.returncode != 0
    assert "more.md:3: No table or figure has the id 'secnod'. Did you mean 'second'?" in log
    assert "The id 'first' is already used at" in log and "more.md:4" in log and "deep/scores.md:3" in log
    assert "more.md:5: No table or figure has the id 'two'. It names a number." in log


@pytest.mark.parametrize("plugins", ["live-lab, BIBTEX", "BIBTEX, live-lab"])
def test_mkdocs_bibtex_cites_in_prose_and_leaves_results_alone(tmp_path, plugins):
    pytest.importorskip("mkdocs_bibtex")
    pages = {"docs/index.md": CITING, "docs/cited.txt": "As shown [@hinton2015].", "refs.bib": BIBLIOGRAPHY}
    project = Project(tmp_path / "project").write(FILES | pages)
    configure(project, f"[{plugins}]".replace("BIBTEX", "bibtex: {bib_file: refs.bib}"), "  - footnotes\n")
    project.build("--strict")
    page = project.page()
    assert [mark.text for mark in page.select("article p .footnote-ref")] == ["1", "1"]
    assert "Distilling the knowledge" in page.select_one(".footnote").text
    assert "It scores 102" in text(project) and "[@nobody] and @nobody" in text(project)
    assert page.select_one("tbody td").text == "[@nobody]" and "@experiment" in page.pre.text
