"""A throw-away project that tests edit and build with real processes."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from bs4 import BeautifulSoup

REPOSITORY = Path(__file__).parent.parent

CONFIG = """\
site_name: Test
theme: {name: material, font: false}
plugins: [search, live-lab]
markdown_extensions:
  - admonition
  - attr_list
  - pymdownx.details
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.arithmatex: {generic: true}
"""


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.env = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
        self.write({"mkdocs.yml": CONFIG, "docs/index.md": "# Home\n"})

    def write(self, files):
        """Text is dedented; bytes are written as they are."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return self

    def replace(self, path, old, new):
        """Edits a file and keeps its mtime, as two quick saves can."""
        file = self.root / path
        content, before = file.read_bytes(), file.stat()
        assert old.encode() in content, f"{old!r} is not in {path}"
        file.write_bytes(content.replace(old.encode(), new.encode()))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def without_kaleido(self):
        """As if it were not installed, which spares starting a Chrome for the Plotly figures."""
        config = (self.root / "mkdocs.yml").read_text("utf-8") + "hooks: [no_kaleido.py]\n"
        return self.write(
            {"mkdocs.yml": config, "no_kaleido.py": "import sys\nsys.modules['kaleido'] = None\n"}
        )

    def run(self, module, *args, timeout=600):
        """Runs `python -m module` in the project."""
        command = [sys.executable, "-P", "-m", module, *map(str, args)]
        return subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, encoding="utf-8", timeout=timeout
        )

    def live_lab(self, *args):
        return self.run("site_builder", *args)

    def build(self, *args):
        """Builds, and gives the log. The build must pass."""
        done = self.run("mkdocs", "build", *args)
        assert done.returncode == 0, done.stderr
        return done.stderr

    def failure(self, *args):
        """Builds, and gives the log. The build must fail, and not by a crash."""
        done = self.run("mkdocs", "build", *args)
        assert done.returncode != 0, done.stderr
        assert "mkdocs/commands/build.py" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def page(self, path="index.html"):
        return BeautifulSoup((self.root / "site" / path).read_text("utf-8"), "html.parser")
