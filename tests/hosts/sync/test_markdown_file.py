"""`live-lab sync README.md`, read back as GitHub's CommonMark and as Python-Markdown."""

import re
from urllib.parse import unquote

import markdown
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.hosts.labs import configure


def region(id, content=""):
    return f"<!-- live-lab: {id} -->{content}<!-- /live-lab -->"


def on_github(text):
    return BeautifulSoup(MarkdownIt("commonmark").enable("table").render(text), "html.parser")


def in_mkdocs(text):
    return BeautifulSoup(markdown.markdown(text, extensions=["tables"]), "html.parser")


def cells(table):
    return [" ".join(cell.text.split()) for cell in table.select("tbody td")]


@pytest.mark.parametrize("render", [on_github, in_mkdocs])
def test_a_readme_shows_what_the_site_shows(site, render):
    parts = [f"It takes {region('mean_hours', '?')} by {region('plan')}.", *map(region, ("hours", "growth"))]
    site.write({"READ ME.md": "\n\n".join([*parts, region("depots"), "The end."])})
    site.sync("READ ME.md")
    readme = render(site.read("READ ME.md"))
    assert readme.p.text == "It takes 29.87 by R&D_1 *50%* <b>."
    assert cells(readme.table) == cells(site.page().table)
    assert [best.text for best in readme.table("strong")] == [
        best.text for best in site.page().select(".ll-best")
    ]
    assert "Hours, as in Figure 1. Mean ± standard deviation" in readme.text
    sources = [site.root / unquote(image["src"]) for image in readme("img")]
    assert [source.read_bytes()[1:4] for source in sources] == [b"?xm", b"PNG", b"PNG"]
    assert readme.img["alt"].startswith("Line chart")


@pytest.mark.parametrize(
    ("start", "line_end", "encoding"),
    [("", "\n", "utf-8"), ("\ufeff", "\r\n", "utf-8"), ("", "\r", "utf-8"), ("", "\r\n", "cp1252")],
)
def test_no_byte_outside_the_regions_changes(site, start, line_end, encoding):
    text = f"{start}{region('cost')} Größe  \n\t{{{{ x }}}} $a\n\n{region('hours')}\n$ no last line end"
    saved = text.replace("\n", line_end).encode(encoding)
    site.write({"README.md": saved}).sync("README.md")
    filled = (site.root / "README.md").read_bytes()
    assert re.sub(rb"(?s)(: \w+ -->).*?(<!-- /)", rb"\1\2", filled) == saved
    assert set(re.findall(rb"\r\n|\r|\n", filled)) == {line_end.encode()}
    assert "51.4 ± 0.3" in cells(on_github(filled.decode(encoding)))
    site.sync("README.md", "--check")


def test_a_region_works_in_a_list_a_quotation_and_html(site):
    places = [
        f"- One\n\n  {region('hours')}\n- Two",
        f"> {region('hours')}",
        f'<p align="center">\n    {region("depot")}\n</p>',
        f'<p align="center">{region("depot")}</p>',
        f"Cost: <code>{region('cost')}</code>, or ${region('cost')} and ${region('cost')}.",
    ]
    site.write({"README.md": "\n\n".join(places)}).sync("README.md")
    readme = on_github(site.read("README.md"))
    assert [table.parent.name for table in readme("table")] == ["li", "blockquote"]
    assert [image["alt"] for image in readme("img")] == ["A green square"] * 2
    assert "Cost: 9,604, or $9,604 and $9,604." in readme.text
    site.sync("README.md", "--check")


def test_an_example_in_code_is_left_alone_and_mentioned(site):
    examples = f"`{region('ID')}`\n\n```\n{region('cost')}\n```\n\n    {region('other')}\n\n"
    log = site.write({"README.md": examples + region("cost")}).sync("README.md")
    assert site.read("README.md") == examples + region("cost", "9,604")
    assert "README.md:4: The region of 'cost' stands in code" in log


def test_digits_are_those_of_the_chosen_language(site):
    languages = "[{locale: en, name: English, default: true}, {locale: de, name: Deutsch}]"
    configure(site, f"[live-lab, i18n: {{languages: {languages}}}]")
    site.write({"docs/index.de.md": site.read("docs/index.md"), "README.md": region("cost")})
    site.sync("README.md", "--language", "de")
    assert site.read("README.md") == region("cost", "9.604")
    site.sync("README.md")
    assert site.read("README.md") == region("cost", "9,604")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n" + region("cots"), "README.md:2: Nothing on the site has the id 'cots'. Did you mean 'cost'"),
        ("<!-- live-lab: cost -->\nProse\n" + region("p"), "README.md:1: The region of 'cost' is not closed"),
        (
            "\ufeff\r\n<!-- live-lab cost -->1<!-- /live-lab -->",
            "README.md:2: This <!-- /live-lab --> closes no",
        ),
        ("See " + region("hours"), "README.md:1: 'hours' is a table"),
        ("Only prose.", "README.md has no region"),
        (region("cost").encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_faulty_file_is_named_and_no_target_changes(site, text, message):
    site.write({"README.md": text, "GOOD.md": region("cost")})
    assert message in site.refusal("GOOD.md", "README.md")
