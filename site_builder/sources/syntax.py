"""Questions about a syntax tree that several readers of the code share."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Chain = tuple[str, ...]  # a.b.c

LONGEST_STRING = 260  # a longer one is no path, so only its words are kept
OPTIONS = "@"  # "demo@" names the arguments of demo's decorator
GRID = "@grid"  # and "demo@grid" those among them that decide its results


class Import(NamedTuple):
    """One name in an import statement. `import a.b` binds "a" to ("a",), and loads "a.b"."""

    name: str
    target: Chain
    loads: str


def outer_statements(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """Each statement outside function bodies, with the classes around it as "Class."."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield prefix, child
        if not isinstance(child, Function | ast.expr):
            inner = f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix
            yield from outer_statements(child, inner)


def functions(tree: ast.Module) -> list[tuple[str, Function]]:
    """Functions and methods by qualified name. A nested function is part of the one around it."""
    return [(pre + node.name, node) for pre, node in outer_statements(tree) if isinstance(node, Function)]


def chain(node: ast.AST) -> Chain:
    """The parts of a dotted name, or nothing for any other expression."""
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
            return (*start, name) if (start := chain(owner)) else ()
    return ()


def callee(node: ast.expr) -> ast.expr:
    """The `f` of both `@f` and `@f(...)`."""
    return node.func if isinstance(node, ast.Call) else node


def imported(node: ast.AST, package: str) -> Iterator[Import]:
    """The names that an import statement binds. `package` is what a relative import starts from."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            parts = tuple(alias.name.split("."))
            yield Import(alias.asname or parts[0], parts if alias.asname else parts[:1], alias.name)
    elif isinstance(node, ast.ImportFrom):
        outer = package.split(".")
        base = outer[: max(len(outer) - node.level + 1, 0)] if node.level else []
        for alias in node.names:
            parts = (*base, *(node.module.split(".") if node.module else ()), alias.name)
            yield Import(alias.asname or alias.name, parts, ".".join(parts))


class Names:
    """Spells out a module's names through its imports: `np.zeros` is "numpy.zeros"."""

    def __init__(self, tree: ast.Module, package: str) -> None:
        self.imports: dict[str, set[Chain]] = {}
        self.own: set[str] = set()  # the names that the module binds in any other way
        for prefix, node in outer_statements(tree):
            for each in imported(node, package):
                self.imports.setdefault(each.name, set()).add(each.target)
            if not prefix:
                self.own.update(bound(node))
        if ("site_builder", "*") in self.imports.get("*", ()):
            self.imports |= {name: {("site_builder", name)} for name in ("experiment", "step")}

    def full(self, node: ast.AST) -> str:
        """Empty for the module's own names, and wherever the answer is unclear."""
        parts = chain(node)
        if not parts or parts[0] in self.own:
            return ""
        unimported = set() if "*" in self.imports else {("builtins", parts[0])}
        targets = self.imports.get(parts[0], unimported)
        return ".".join((*next(iter(targets)), *parts[1:])) if len(targets) == 1 else ""


def bound(node: ast.stmt) -> set[str]:
    """The names that a statement binds, imports aside."""
    if isinstance(node, Function | ast.ClassDef):
        return {node.name}
    names = set()
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.excepthandler | ast.match_case):
            names |= bound(child)  # type: ignore[arg-type]
        else:
            names |= _stored_outside_comprehensions(child)
    return names


def _stored_outside_comprehensions(node: ast.AST) -> set[str]:
    loops = [each for each in ast.walk(node) if isinstance(each, ast.comprehension)]
    loop_variables = {id(part) for loop in loops for part in ast.walk(loop.target)}
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store) and id(name) not in loop_variables}
