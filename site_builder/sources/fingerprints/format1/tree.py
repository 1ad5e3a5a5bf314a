"""How format 1 read a syntax tree. Frozen, so it shares nothing with the present fingerprints."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Chain = tuple[str, ...]  # a.b.c

OPTIONS = "@"  # "demo@" names the arguments of demo's decorator, which only run when it is described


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
    if isinstance(node, ast.Attribute):
        return (*start, node.attr) if (start := chain(node.value)) else ()
    return (node.id,) if isinstance(node, ast.Name) else ()


def imported(node: ast.AST, package: str) -> Iterator[tuple[str, Chain, str]]:
    """For each name in an import statement: the name, what it stands for, and the dotted name imported."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            parts = tuple(alias.name.split("."))
            yield alias.asname or parts[0], parts if alias.asname else parts[:1], alias.name
    elif isinstance(node, ast.ImportFrom):
        outer = package.split(".")
        base = outer[: max(len(outer) - node.level + 1, 0)] if node.level else []
        for alias in node.names:
            parts = (*base, *(node.module.split(".") if node.module else ()), alias.name)
            yield alias.asname or alias.name, parts, ".".join(parts)


class Names:
    """Spells out a module's names through its imports: `np.zeros` is "numpy.zeros"."""

    def __init__(self, tree: ast.Module, package: str) -> None:
        self.imports: dict[str, set[Chain]] = {}
        self._own = set()
        for prefix, node in outer_statements(tree):
            for name, target, _ in imported(node, package):
                self.imports.setdefault(name, set()).add(target)
            if not prefix:
                self._own.update(bound(node))
        if ("site_builder", "*") in self.imports.get("*", ()):
            self.imports |= {name: {("site_builder", name)} for name in ("experiment", "step")}

    def full(self, node: ast.AST) -> str:
        """Empty for the module's own names, and wherever the answer is unclear."""
        parts = chain(node)
        if not parts or parts[0] in self._own:
            return ""
        unimported = set() if "*" in self.imports else {("builtins", parts[0])}
        targets = self.imports.get(parts[0], unimported)
        return ".".join((*next(iter(targets)), *parts[1:])) if len(targets) == 1 else ""

    def options(self, function: Function) -> Iterator[tuple[int, ast.Call]]:
        """The calls of `@experiment(...)` among its decorators, by position."""
        for index, decorator in enumerate(function.decorator_list):
            if isinstance(decorator, ast.Call) and self.full(decorator.func) == "site_builder.experiment":
                yield index, decorator


def bound(node: ast.stmt) -> set[str]:
    """The names that a statement binds, imports aside."""
    if isinstance(node, Function | ast.ClassDef):
        return {node.name}
    names = set()
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.excepthandler | ast.match_case):
            names |= bound(child)  # type: ignore[arg-type]
        else:
            inner = {
                id(n) for c in ast.walk(child) if isinstance(c, ast.comprehension) for n in ast.walk(c.target)
            }
            stores = (n for n in ast.walk(child) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
            names |= {name.id for name in stores if id(name) not in inner}
    return names
