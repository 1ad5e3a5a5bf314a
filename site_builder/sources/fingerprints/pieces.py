"""A piece of code: its digest, and all that it mentions."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass

from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.canonical import written
from site_builder.sources.syntax import LONGEST_STRING, Chain, Import, chain, imported


@dataclass(frozen=True)
class Piece:
    digest: str
    names: frozenset[Chain] = frozenset()  # the dotted names that it mentions, of its own module
    far_names: frozenset[Chain] = frozenset()  # and those that start from an import inside it
    imports: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    attributes: frozenset[str] = frozenset()
    fields: frozenset[str] = frozenset()  # the annotated names of its classes
    picks_attributes: bool = False  # it calls `getattr` or the like with a name that it computes


def piece_of(nodes: Sequence[ast.AST], package: str) -> Piece:
    names, strings, attributes, fields = set[Chain](), set[str](), set[str](), set[str]()
    imports: list[Import] = []
    picks_attributes = False
    todo = list(nodes)
    while todo:
        node = todo.pop()
        if parts := chain(node):
            if len(parts) > 1 or not isinstance(getattr(node, "ctx", None), ast.Store):
                names.add(parts)
            attributes.update(parts[1:])
            continue
        if isinstance(node, ast.Attribute):
            attributes.add(node.attr)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add((node.target.id,))
        elif isinstance(node, ast.AnnAssign):
            fields.update(chain(node.target))
        elif isinstance(node, ast.MatchClass):
            attributes.update(node.kwd_attrs)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            strings.update(_strings(node.value))
        picks_attributes |= _picks_attribute(node)
        imports += imported(node, package)
        todo += ast.iter_child_nodes(node)
    far_names = {each.target + name[1:] for each in imports for name in names if name[0] == each.name}
    return Piece(
        digest([written(node) for node in nodes]),
        frozenset(names),
        frozenset(far_names),
        frozenset(each.loads for each in imports),
        frozenset(strings),
        frozenset(attributes),
        frozenset(fields),
        picks_attributes,
    )


def _strings(value: str | bytes) -> list[str]:
    text = value if isinstance(value, str) else value.decode("latin-1")
    return [text] if len(text) <= LONGEST_STRING else re.findall(r"[\w./-]+", text)


def _picks_attribute(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or chain(node.func) not in (("getattr",), ("hasattr",)):
        return False
    return not (len(node.args) > 1 and isinstance(node.args[1], ast.Constant))
