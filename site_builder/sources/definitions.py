"""Finds a definition by its dotted name, from the syntax tree alone."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from site_builder.errors import LabError, suggest
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot
from site_builder.sources.syntax import imported

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MOST_HOPS = 20  # through imports and base classes, which may form a cycle


@dataclass(frozen=True)
class Definition:
    """A module, class, function, method, attribute or constant."""

    module: Module
    name: str  # within the module; empty for the module itself
    node: ast.stmt | ast.Module

    @property
    def dotted(self) -> str:
        return f"{self.module.name}.{self.name}".rstrip(".")

    @property
    def lines(self) -> range:
        """Counted from 1, decorators included."""
        if isinstance(self.node, ast.Module):
            return range(1, self.module.text.rstrip().count("\n") + 2)
        first = min(node.lineno for node in (self.node, *getattr(self.node, "decorator_list", ())))
        return range(first, (self.node.end_lineno or first) + 1)

    @property
    def text(self) -> str:
        return "\n".join(self.module.text.split("\n")[self.lines.start - 1 : self.lines.stop - 1])

    @property
    def docstring_lines(self) -> set[int]:
        """The lines that hold nothing but its docstring, or that of a definition within it."""
        lines, found = self.module.text.split("\n"), set[int]()
        for node in ast.walk(self.node):
            if isinstance(node, (*_SCOPES, ast.Module)) and ast.get_docstring(node) is not None:
                docstring = node.body[0]
                last = docstring.end_lineno or docstring.lineno
                if not lines[docstring.lineno - 1].encode()[: docstring.col_offset].strip():
                    blank_after = len(node.body) > 1 and not "".join(lines[last : last + 1]).strip()
                    found.update(range(docstring.lineno, last + 1 + blank_after))
        return found


def find(snapshot: Snapshot, dotted: str, hops: int = 0) -> Definition:
    """Follows imports and base classes to where the name is written."""
    if hops > _MOST_HOPS:
        raise LabError(f"{dotted!r} is imported in a circle, and defined nowhere.")
    module, rest = snapshot.split(dotted)
    found = Definition(module, "", module.tree)
    for name in rest.split(".") if rest else ():
        found = _member(snapshot, found, name, hops)
    return found


def _member(snapshot: Snapshot, owner: Definition, name: str, hops: int) -> Definition:
    members = dict(_members(owner.node))
    node = members.get(name)
    if isinstance(node, ast.Import | ast.ImportFrom):
        return find(snapshot, _imported(owner.module, node, name), hops + 1)
    if node:
        return Definition(owner.module, f"{owner.name}.{name}".lstrip("."), node)
    for other in _fallbacks(owner):
        try:
            return find(snapshot, f"{other}.{name}", hops + 1)
        except LabError:
            continue
    known = {key for key, value in members.items() if not isinstance(value, ast.Import | ast.ImportFrom)}
    known |= {
        each.rpartition(".")[2] for each in snapshot.lab_modules() if each.rpartition(".")[0] == owner.dotted
    }
    raise LabError(f"{owner.dotted} has no {name!r} ({owner.module.path}).{suggest(name, known)}")


def _fallbacks(owner: Definition) -> Iterator[str]:
    """Where else a member may be written: in a base class, or behind `import *`."""
    for base in getattr(owner.node, "bases", ()):
        name = ast.unparse(base.value if isinstance(base, ast.Subscript) else base)
        if name != owner.name:
            yield f"{owner.module.name}.{name}"
    for node in _statements(owner.node):
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            yield _imported(owner.module, node, "*").removesuffix(".*")


def _members(scope: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    """Each name that a scope binds. A later pair overrides an earlier one, as in Python."""
    statements = list(_statements(scope))
    if isinstance(scope, ast.ClassDef):
        for method in reversed(statements):  # so that __init__, which comes first, has the last word
            for node in reversed(list(_statements(method))):
                for target in _targets(node):
                    if isinstance(target, ast.Attribute) and ast.unparse(target.value) == "self":
                        yield target.attr, node
    for node in statements:
        if isinstance(node, _SCOPES):
            if not any(ast.unparse(each).startswith(f"{node.name}.") for each in node.decorator_list):
                yield node.name, node  # a property, and not its setter
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((alias.asname or alias.name.partition(".")[0], node) for alias in node.names)
        else:
            yield from ((target.id, node) for target in _targets(node) if isinstance(target, ast.Name))


def _statements(scope: ast.AST) -> Iterator[ast.stmt]:
    """Those of one scope, also under `if`, `try` and `with`."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, (*_SCOPES, ast.expr, ast.ExceptHandler)):
            yield from _statements(node)


def _targets(node: ast.stmt) -> list[ast.AST]:
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, ast.AnnAssign):
        targets = [node.target]
    else:
        targets = [node.name] if isinstance(node, ast.TypeAlias) else []
    parts = (part for target in targets for part in ast.walk(target))
    return [part for part in parts if isinstance(getattr(part, "ctx", None), ast.Store)]


def _imported(module: Module, node: ast.Import | ast.ImportFrom, name: str) -> str:
    return next(".".join(each.target) for each in imported(node, module.package) if each.name == name)
