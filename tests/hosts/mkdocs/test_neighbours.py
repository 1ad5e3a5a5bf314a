"""The plugin beside plugins that make, change or drop pages."""

import pytest

from tests.hosts.labs import FILES, MEAN, configure, ran, text
from tests.project import Project

HOOKS = """
    from mkdocs.plugins import event_priority
    from mkdocs.structure.files import File

    def on_files(files, config):
        files.remove(files.get_file_from_path("dropped.md"))
        files.append(File.generated(config, "made.md", content='Made {{ results("demo").max("score") }}'))

    @event_priority(100)
    def on_page_markdown(markdown, **_):
        return markdown.replace("{% paste %}", '{{ results("demo").min("score") }}')
    """


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("neighbours") / "project").write(FILES)
    plugins = "[search, blog, macros, mkdocstrings, live-lab: {exclude: [macro.md]}]"
    configure(project, plugins, "hooks: [hooks.py]\nextra: {team: Birds}\n").write(
        {
            "hooks.py": HOOKS,
            "tool.py": 'def greet():\n    """Says `{{ name }}`."""\n',
            "docs/api.md": f"Scores {{{{ {MEAN} }}}}.\n\n::: tool.greet\n",
            "docs/macro.md": "Team {{ team }}",
            "docs/dropped.md": '{{ results("spare").mean("score") }}',
            "docs/pasted.md": "---\ntitle: Pasted\n---\n\nLeast {% paste %}",
            "docs/blog/index.md": "# Blog",
            "docs/blog/posts/a.md": f"---\ndate: 2024-01-02\n---\n\n# News\n\nIt scored {{{{ {MEAN} }}}}.\n",
        }
    ).build("--strict")
    return project


@pytest.mark.parametrize(
    ("page", "shows"),
    [
        ("", "The score is 102."),
        ("macro/", "Team Birds"),
        ("api/", "Scores 102."),
        ("api/", "Says {{ name }}."),
        ("made/", "Made 103"),
        ("pasted/", "Least 101"),
        ("blog/", "It scored 102."),
        ("blog/2024/01/02/news/", "It scored 102."),
    ],
)
def test_each_plugin_does_its_part(built, page, shows):
    assert shows in text(built, f"{page}index.html")


def test_a_page_that_another_plugin_drops_runs_nothing(built):
    assert ran(built) == ["demo", "demo"]
