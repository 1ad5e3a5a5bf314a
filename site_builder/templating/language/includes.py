"""Finds and reads the files that a page includes, imports or extends."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Template

from site_builder.errors import LabError, suggest
from site_builder.templating.document import Document
from site_builder.templating.language.loader import Compiled, Loader
from site_builder.templating.page import Page


class Includes:
    """Serves one rendering of one page."""

    def __init__(self, loader: Loader, page: Page, names: Iterable[str]) -> None:
        self.loader, self.memo = loader, page.provider.memo
        self.docs_dir, self.root = page.site.docs_dir, page.provider.snapshot.root
        self.paths: list[Path] = []  # the files read, and those looked for in vain, which may yet arrive
        self.texts: dict[str, str] = {}  # by the name that errors give
        self._functions = frozenset(names)
        self.names = set(self._functions)  # all that the page and its files define
        self.reads: set[str] = set()  # all the names that they use
        self._templates: dict[Path, Template] = {}

    @property
    def blocks(self) -> set[str]:
        return {name for template in self._templates.values() for name in template.blocks}

    @property
    def uses_live_lab(self) -> bool:
        """Whether the page calls a page function, makes a claim or includes a file."""
        return bool(self._templates or self.reads & {*self._functions, "_claim"})

    def note(self, compiled: Compiled) -> None:
        """Takes in the names of the page, or of one of its files."""
        self.names |= compiled.names
        self.reads |= compiled.reads - compiled.names

    def load(self, name: str | list[str], parent: str, need: str) -> Template:
        """A name counts from the docs folder, or else from the file that asks. Of a list, the first found."""
        names = [str(each) for each in (name if isinstance(name, list | tuple) else [name])]
        for each in names:
            for path in self._places(each, parent):
                if path not in self.paths:
                    self.paths.append(path)
                if path.is_file():
                    return self._read(path)
        if need == "optional":
            return self.loader.nothing
        known = (path.relative_to(self.docs_dir).as_posix() for path in self.docs_dir.rglob("*.md*"))
        raise LabError(f"There is no file {names[0]!r} in the project.{suggest(names[0], known)}")

    def _places(self, name: str, parent: str) -> list[Path]:
        """Where a name may lead, in order, and never outside the project."""
        beside = posixpath.join(posixpath.dirname(parent), name)
        options = [beside, name] if name.startswith(("./", "../")) else [name, beside]
        paths = [Path(os.path.normpath(self.docs_dir / option)) for option in options]
        return [path for path in paths if any(map(path.is_relative_to, (self.root, self.docs_dir)))]

    def _read(self, path: Path) -> Template:
        if path not in self._templates:
            name = Path(os.path.relpath(path, self.docs_dir)).as_posix()
            try:
                document = Document.parse(path.read_text("utf-8-sig"))
            except UnicodeError:
                raise LabError(f"{name} cannot be read. Save it as UTF-8.") from None
            compiled = (
                self.loader.compile(self.memo, name, document.body, document.first_line)
                if document.live
                else None
            )
            self.texts[name] = document.head + document.body
            if compiled:
                self.note(compiled)
            self._templates[path] = compiled.template if compiled else self.loader.literal(document.body)
        return self._templates[path]
