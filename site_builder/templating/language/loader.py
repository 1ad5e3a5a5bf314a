"""Compiles pages and the files that they include, and keeps them until their text changes."""

import contextlib
from dataclasses import dataclass
from types import CodeType

import jinja2
from jinja2 import Template, TemplateSyntaxError, nodes

from site_builder.errors import LabError
from site_builder.sources.memo import Memo
from site_builder.templating.language.dialect import new_environment
from site_builder.templating.language.guards import Guards
from site_builder.templating.language.repair import repair
from site_builder.templating.language.translate import Part, Tag, source, split


@dataclass(frozen=True)
class Compiled:
    template: Template
    names: frozenset[str]  # that it defines, to suggest for a typo
    reads: frozenset[str]  # the names that it uses
    overrides: dict[str, int]  # the line of each block that it fills in a file that it extends


# What the memo keeps of a compiled template: its code, and then the other fields of Compiled.
Kept = tuple[CodeType, frozenset[str], frozenset[str], dict[str, int]]


class Uncompilable(LabError):
    """A template that could not be repaired. It has a file and a line of its own."""


class Loader:
    def __init__(self) -> None:
        self._environment = new_environment()
        self._kept: dict[str, tuple[tuple[str, int], Compiled | None]] = {}
        self.nothing = self._environment.from_string("")

    def compile(self, memo: Memo, name: str, text: str, first_line: int, slot: str = "") -> Compiled | None:
        """Gives None for a text without tags. `slot` tells a file's title from its body."""
        key, version = name + slot, (text, first_line)
        if key not in self._kept or self._kept[key][0] != version:
            inputs = [version, jinja2.__version__]
            kept = memo.get(f"page {key}", inputs, lambda: self._compile(name, text, first_line))
            self._kept[key] = version, self._loaded(kept) if kept else None
        return self._kept[key][1]

    def literal(self, text: str) -> Template:
        return self._environment.from_string(self._tree([nodes.Output([nodes.TemplateData(text)])]))

    def _loaded(self, kept: Kept) -> Compiled:
        code, names, reads, overrides = kept
        template = Template.from_code(self._environment, code, self._environment.make_globals(None))
        return Compiled(template, names, reads, overrides)

    def _compile(self, name: str, text: str, first_line: int) -> Kept | None:
        parts = split(text, first_line)
        if not any(isinstance(part, Tag) for part in parts):
            return None
        try:
            tree, parts = self._parse(parts, first_line)
            names, reads, overrides = _defined_names(tree), _used_names(tree), _overridden_blocks(tree)
            tags = [part for part in parts if isinstance(part, Tag)]
            Guards(name, tags, self._environment).visit(tree)
            return self._environment.compile(self._tree(tree.body)), names, reads, overrides
        except TemplateSyntaxError as error:
            raise Uncompilable(str(error.message), name, error.lineno) from None
        except (SyntaxError, RecursionError) as error:  # Python's, for a {% break %} outside a loop
            raise Uncompilable(f"Cannot compile the page: {error.args[0]}.", name, first_line) from None

    def _parse(self, parts: list[Part], first_line: int) -> tuple[nodes.Template, list[Part]]:
        """The tree, and the parts that it came from, which are repaired if they had to be."""
        front_matter_lines = "{#" + "\n" * (first_line - 1) + "#}"
        if not any(isinstance(part, Tag) and part.broken for part in parts):
            with contextlib.suppress(TemplateSyntaxError):
                return self._environment.parse(front_matter_lines + source(parts)), parts
        repaired = repair(parts, self._environment)
        return self._environment.parse(front_matter_lines + source(repaired)), repaired

    def _tree(self, body: list[nodes.Node]) -> nodes.Template:
        tree = nodes.Template(body)
        tree.set_lineno(1).set_environment(self._environment)
        return tree


def _defined_names(tree: nodes.Template) -> frozenset[str]:
    assigned = {each.name for each in tree.find_all(nodes.Name) if each.ctx != "load"}
    return frozenset(assigned | {macro.name for macro in tree.find_all(nodes.Macro)})


def _used_names(tree: nodes.Template) -> frozenset[str]:
    return frozenset(each.name for each in tree.find_all(nodes.Name) if each.ctx == "load")


def _overridden_blocks(tree: nodes.Template) -> dict[str, int]:
    if not tree.find(nodes.Extends):
        return {}
    return {block.name: block.lineno for block in tree.body if isinstance(block, nodes.Block)}
