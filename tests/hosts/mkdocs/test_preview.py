"""The preview builds only what an edit touches, and yet shows what a whole build would."""

import json
import random
import re
from dataclasses import dataclass, field

import pytest

from tests.hosts.labs import FILES, MEAN, configure
from tests.hosts.served import Served

NAMES = ("index", "a", "b", "part/c", "part/d")
EXTENSIONS = "  - pymdownx.snippets: {base_path: snippets}\n"
TITLES = (
    "# Plain {n}\n",
    "# Scores {{{{ " + MEAN + " }}}} of {n}\n",
    "---\ntitle: Front {n}\nstatus: new\n---\n",
    "---\ntitle: 'Front {{{{ " + MEAN + " + {n} }}}}'\n---\n",
    '{{% include "_parts/title.md" %}}\n',
    '--8<-- "title.md"\n',
    "{{% if " + MEAN + " > 103 %}}\n# High\n{{% else %}}\n# Low\n{{% endif %}}\n",
    "No heading {n}.\n",
)
BLOCKS = (
    "Prose {n}.",
    "## Section {n}",
    "The score is {{{{ " + MEAN + " }}}}.",
    '{{% include "_parts/text.md" %}}',
    '{{% include "_parts/optional.md" ignore missing %}}',
    '--8<-- "text.md"',
    '{{{{ table(results("demo"), rows="width", value="score", id="t{id}") }}}}',
    '{{{{ table(results("demo"), rows="width", value="score", id="t{id}") }}}}',
    'See {{{{ see("t{id}") }}}}.',
    'See {{{{ see("t{id}") }}}}.',
    '{{{{ source("lab.helper.bonus") }}}}',
    '{{{{ ref("lab.helper.bonus") }}}}',
    "{{{{ page.title }}}}, before {{{{ page.next_page and page.next_page.title }}}}",
    "{{{{ typo{n} }}}}",
)


@dataclass
class Author:
    """Edits a project at random."""

    project: object
    chance: random.Random
    pages: dict = field(default_factory=dict)  # each a list: its title, then its blocks
    count: int = 0

    def begin(self):
        for name in NAMES:
            self.pages[name] = [self._text(TITLES), *(self._text(BLOCKS) for _ in range(4))]
            self._save(name)
        for path in self.PARTS[:-1]:
            self._write_part(path)
        self.navigation()

    PARTS = ("docs/_parts/title.md", "snippets/title.md", "docs/_parts/text.md", "snippets/text.md")
    PARTS += ("docs/_parts/optional.md",)

    def edit(self):
        kinds = [self.title, self.block, self.part, self.code, self.navigation]
        (kind,) = self.chance.choices(kinds, weights=[4, 7, 4, 2, 1])
        kind()
        return kind.__name__

    def title(self):
        name = self.chance.choice(NAMES)
        self.pages[name][0] = self._text(TITLES)
        self._save(name)

    def block(self):
        name = self.chance.choice(NAMES)
        self.pages[name][self.chance.randint(1, 4)] = self._text(BLOCKS)
        self._save(name)

    def part(self):
        self._write_part(self.chance.choice(self.PARTS))

    def code(self):
        blank_lines, bonus = "\n" * self.chance.randrange(2), self.chance.choice([100, 104])
        self.project.write({"lab/helper.py": f"{blank_lines}def bonus():\n    return {bonus}\n"})

    def navigation(self):
        order = self.chance.sample(NAMES, len(NAMES))
        nav = [{"Named": f"{order[0]}.md"}, *(f"{name}.md" for name in order[1:])]
        more = f"{EXTENSIONS}exclude_docs: _parts/\nwatch: [lab]\nnav: {json.dumps(nav)}\n"
        config = configure(self.project, more=more).root.joinpath("mkdocs.yml").read_text()
        self.project.write({"whole.yml": config + "hooks: [hook.py]\n", "hook.py": ""})

    def _write_part(self, path):
        self.project.write({path: self._text(["# Shared {n}\n" if "title" in path else "Shared {n}.\n"])})

    def _text(self, choices):
        self.count += 1
        return self.chance.choice(choices).format(n=self.count, id=self.chance.randrange(4))

    def _save(self, name):
        self.project.write({f"docs/{name}.md": "\n\n".join(self.pages[name]) + "\n"})


def url_of(name):
    return "" if name == "index" else f"{name}/"


def shown(server, path):
    """Without what differs between two servers: the address, and what makes a page reload."""
    text = server.html(path).decode().replace(server.url, "/")
    return re.sub(r'livereload\(\d+, \d+\)|data-version="\w+"', "", text)


def finish_trials(server):
    server.until(lambda: not any(b'class="ll-pending' in server.html(url_of(name)) for name in NAMES))


@pytest.mark.parametrize("seed", [1, 2])
def test_after_any_edit_the_preview_equals_a_whole_build(project, seed):
    author = Author(project.write(FILES), random.Random(seed))
    author.begin()
    others = ["search/search_index.json", "assets/live-lab/numbers.json", "sitemap.xml", "no/such/page/"]
    with Served(project) as preview, Served(project, "-f", "whole.yml", log="whole.log") as whole:
        history = []
        finish_trials(preview)
        finish_trials(whole)
        for _ in range(25):
            builds = preview.log.count("Building documentation")
            history.append(author.edit())
            paths = [*map(url_of, NAMES), *others]
            author.chance.shuffle(paths)  # whatever is asked for first must be right
            paths = paths[: author.chance.choice([1, 3, len(paths)])]  # and the rest may stay behind
            if history[-1] in ("code", "navigation") or paths[0] in others[:3]:
                finish_trials(preview)
            finish_trials(whole)
            for path in paths:
                assert shown(preview, path) == shown(whole, path), (path, history)
            if history[-1] != "navigation":
                assert preview.log.count("Building documentation") == builds, history


@pytest.mark.parametrize("host", ["mkdocs", "properdocs"])
def test_a_prose_edit_converts_one_page_and_the_search_index_follows(project, host):
    extension = """
        from markdown import Extension
        from markdown.preprocessors import Preprocessor

        class Log(Preprocessor):
            def run(self, lines):
                print("converting", lines[0], flush=True)
                return lines

        class Logging(Extension):
            def extendMarkdown(self, md):
                md.preprocessors.register(Log(md), "log", 1)
        """
    project.write(FILES | {"ext/logs.py": extension})
    project.write({f"docs/p{n}.md": f"# Page {n}\n\nOld {{{{ {n} }}}}" for n in range(5)})
    project.env["PYTHONPATH"] = str(project.root / "ext")
    with Served(configure(project, more="  - logs:Logging\n"), host=host) as served:
        served.shows("The score is 102.")
        served.html("search/search_index.json")
        before = len(served.log)
        project.replace("docs/p3.md", "Old", "New")
        assert "New 3" in served.text("p3/")
        assert b"New 3" in served.html("search/search_index.json")
        assert re.findall("converting (.*)", served.log[before:]) == ["# Page 3"]


def test_files_come_go_and_change_under_the_stock_theme(project):
    config = "site_name: Stock\nsite_url: https://example.org/sub/\nplugins: [search, live-lab]\n"
    project.write({"mkdocs.yml": config, "docs/my style.css": "old", "docs/é.md": "# Old {{ 1 }}"})
    with Served(project) as served:
        served.shows("Old 1", "sub/")
        project.write({"docs/my style.css": "new", "docs/é.md": "# New {{ 2 }}"})
        assert "New 2" in served.text("sub/")
        assert served.html("sub/my%20style.css") == b"new"
        index = json.loads(served.html("sub/search/search_index.json"))
        assert [entry["title"] for entry in index["docs"]] == ["Home", "Home", "New 2", "New 2"]
        assert served.log.count("Building documentation") == 1

        project.write({"docs/é.md": b"caf\xe9"})
        assert "is not UTF-8" in served.text("sub/%C3%A9/")
        (project.root / "docs/é.md").rename(project.root / "docs/moved.md")
        project.write({"docs/moved.md": "# Moved"})
        assert "Moved" in served.text("sub/")
        assert "Page not found" in served.text("sub/%C3%A9/")
        project.write({"docs/moved.md": "---\ntemplate: missing.html\n---\n"})
        assert "missing.html" in served.text("sub/moved/")
