"""Reading mkdocs.yml, and refusing options that cannot work."""

import pytest

from site_builder.errors import LabError
from site_builder.hosts.project import Project
from tests.hosts.labs import configure


def load(project):
    return Project.load(project.root / "mkdocs.yml")


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"worker": 2}, "Did you mean 'workers'"),
        ({"workers": 0}, "whole number"),
        ({"workers": True}, "whole number"),
        ({"timeout": float("nan")}, "seconds"),
        ({"timeout": "1h"}, "seconds"),
        ({"frozen": "no"}, "true or false"),
        ({"exclude": [1]}, "patterns"),
        ({"lab_dir": ""}, "folder"),
        ({"colors": {"a": None}}, "colour"),
        (["workers"], "name: value"),
        ({"cache_dir": "."}, "holds the project"),
        ({"cache_dir": ".."}, "holds the project"),
        ({"cache_dir": "lab"}, "holds the lab"),
        ({"cache_dir": "docs"}, "holds the docs"),
        ({"cache_dir": "docs/cache"}, "inside the docs"),
        ({"cache_dir": "x/../site/cache"}, "inside the site"),
        ({"cache_dir": "mkdocs.yml/cache"}, "a file is in its place"),
        ({"lab_dir": "."}, "whole project"),
        ({"lab_dir": "site/lab"}, "empties"),
    ],
)
def test_a_bad_option_is_refused_by_name(project, options, says):
    with pytest.raises(LabError, match=says):
        Project.of(project.root, options)


@pytest.mark.parametrize("options", ["{worker: 2}", "{cache_dir: docs}"])
def test_a_build_refuses_a_bad_option_without_a_crash(project, options):
    log = configure(project, f"[live-lab: {options}]").failure()
    assert "mkdocs.yml: " in log
    assert "Traceback" not in log


def test_a_config_from_windows_with_tags_and_a_parent_is_read(project, monkeypatch):
    monkeypatch.setenv("LAB_WORKERS", "3")
    child = """\ufeffINHERIT: base.yml
docs_dir: Größen
plugins:
  live-lab:
    workers: !ENV LAB_WORKERS
    scheduler: !ENV LAB_NOT_SET
markdown_extensions:
  - pymdownx.emoji: {emoji_index: !!python/name:not.installed.twemoji ''}
  - pymdownx.snippets: {base_path: !relative $config_dir}
  - toc: {slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}"""
    project.write(
        {
            "base.yml": "site_name: Base\nplugins:\n  live-lab: {lab_dir: science}\n",
            "mkdocs.yml": child.replace("\n", "\r\n").encode(),
        }
    )
    found = load(project)
    assert (found.settings.lab_dir.name, found.docs_dir.name) == ("science", "Größen")
    assert (found.settings.workers, found.settings.scheduler) == (3, None)


@pytest.mark.parametrize(
    "content", [b"plugins: [", b"site_name: Gr\xf6\xdfe", b"7", b"- a", b"INHERIT: mkdocs.yml"]
)
def test_an_unreadable_config_is_named(project, content):
    with pytest.raises(LabError, match=r"mkdocs\.yml"):
        load(project.write({"mkdocs.yml": content}))


def test_the_nearest_config_upwards_is_found(project, monkeypatch):
    monkeypatch.chdir(project.root / "docs")
    assert Project.load().settings.root == project.root.resolve()


def test_patterns_work_as_in_gitignore(project):
    options = Project.of(project.root, {"include": ["guide/"], "exclude": "api*\n!api-intro.md"}).options
    pages = ["index.md", "guide/a.md", "guide/api/b.md", "guide/api-intro.md"]
    assert list(filter(options.selects, pages)) == ["guide/a.md", "guide/api-intro.md"]


@pytest.mark.parametrize(
    ("edit_uri", "place"),
    [
        (None, "blob/HEAD/"),
        ("edit/master/docs/", "blob/HEAD/"),
        ("edit/main/docs", "blob/main/"),
        ("edit/main/research/docs/", "blob/main/research/"),
        ("src/dev/docs/", "src/dev/"),
    ],
)
def test_listings_link_to_the_branch_and_folder_of_the_edit_uri(project, edit_uri, place):
    found = Project.of(project.root, {}, repo_url="https://example.org/a/b/", edit_uri=edit_uri)
    assert found.source_url == f"https://example.org/a/b/{place}"
