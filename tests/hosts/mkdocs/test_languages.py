"""A site in several languages, under mkdocs-static-i18n."""

import json

import pytest

from tests.hosts.labs import FILES, configure, notebook, ran, text
from tests.hosts.served import Served
from tests.project import Project

LANGUAGES = "[{locale: en, name: English, default: true}, {locale: de, name: Deutsch}]"
GERMAN = '# Start\n\nNur hier: {{ results("spare").mean("score") }}. Die Sprache: {{ 1538 }}.\n'
PAGES = {
    "suffix": {"index.md": "index.md", "index.de.md": "index.de.md", "": ""},
    "folder": {"index.md": "en/index.md", "index.de.md": "de/index.md", "": "en/"},
}


def bilingual(project, structure, nav="[index.md, other.md]"):
    paths = PAGES[structure]
    plugins = f"[search, live-lab, i18n: {{docs_structure: {structure}, languages: {LANGUAGES}}}]"
    configure(project, plugins, f"site_url: https://example.org/\nnav: {nav}\n").write(FILES)
    (project.root / "docs/index.md").unlink()
    pages = {
        paths["index.md"]: FILES["docs/index.md"],
        paths["index.de.md"]: GERMAN,
        paths[""] + "other.md": "Untranslated: {{ 1538 }}.",
    }
    return project.write({f"docs/{path}": content for path, content in pages.items()})


@pytest.fixture(scope="module", params=PAGES)
def built(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("languages") / "project")
    bilingual(project, request.param, "[index.md, other.md, n.ipynb, shared.ipynb]")
    project.paths = paths = PAGES[request.param]
    project.write(
        {
            f"docs/{paths['']}n.ipynb": notebook("print('English', 6 * 7)"),
            f"docs/{paths['index.de.md'].replace('index', 'n').replace('.md', '.ipynb')}": notebook(
                "print('Deutsch', 6 * 7)"
            ),
            f"docs/{paths['']}shared.ipynb": notebook("print('Shared', 6 * 7)"),
        }
    ).build("--strict")
    return project


@pytest.mark.parametrize(
    ("page", "shows"),
    [
        ("", "The score is 102."),
        ("de/", "Nur hier: 7."),
        ("de/other/", "Untranslated: 1,538."),
        ("n/", "English 42"),
        ("de/n/", "Deutsch 42"),
        ("shared/", "Shared 42"),
        ("de/shared/", "Shared 42"),
    ],
)
def test_every_language_is_published(built, page, shows):
    assert shows in text(built, f"{page}index.html")
    assert f"<loc>https://example.org/{page}</loc>" in (built.root / "site/sitemap.xml").read_text("utf-8")


def test_each_page_loads_our_script_once(built):
    for page, root in (("index.html", ""), ("de/index.html", "../")):
        assert len(built.page(page).select(f'script[src="{root}assets/live-lab/live-lab.js"]')) == 1


def test_the_list_of_numbers_covers_all_languages(built):
    numbers = json.loads((built.root / "site/assets/live-lab/numbers.json").read_bytes())
    assert "102" in numbers[built.paths["index.md"]].values()
    assert "7" in numbers[built.paths["index.de.md"]].values()


def test_clean_keeps_what_only_a_translation_uses(built):
    assert ran(built) == ["demo", "demo", "spare"]
    assert built.live_lab("clean").returncode == 0
    assert "Nothing would run" in built.live_lab("status").stdout
    assert built.live_lab("run", "spare").returncode == 0
    assert ran(built) == []


def test_the_preview_fills_in_every_language(project):
    with Served(bilingual(project, "suffix")) as served:
        served.shows("Nur hier: 7.", "de/")
        served.shows("The score is 102.")
        project.replace("lab/demo.py", '"score": 7', '"score": 8')
        served.shows("Nur hier: 8.", "de/")
