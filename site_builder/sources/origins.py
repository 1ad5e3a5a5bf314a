"""Follows an imported name through the project's modules to where it comes from, and tells its role."""

import ast
from typing import TypedDict

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.purity import (
    CONSTRUCTS,
    EXPERIMENT,
    LIBRARY,
    PROJECT,
    PURE,
    STEP,
    UNKNOWN,
    Purity,
)
from site_builder.sources.memo import Memo
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot
from site_builder.sources.syntax import Names, callee, functions

MOST_HOPS = 20  # imports may form a cycle
DECORATORS = {
    "site_builder.experiment": EXPERIMENT,
    "site_builder.facade.experiment": EXPERIMENT,
    "site_builder.step": STEP,
    "site_builder.facade.step": STEP,
}


class Decorated(TypedDict):
    name: str
    line: int
    decorator: str  # dotted, as imported
    title: str | None  # if it is written out as text


class Summary(TypedDict):
    """What other modules need to know of a module. It depends on that module's text alone."""

    imports: dict[str, str]  # the dotted name behind each imported name
    needs: dict[str, list[str]]  # what a call of each of its functions, classes and methods needs
    decorated: list[Decorated]
    uses: list[str]  # the names whose role decides how the module is cut into pieces


class Origins:
    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.snapshot, self._memo = snapshot, memo
        self._summaries: dict[str, Summary] = {}

    def summary(self, module: Module) -> Summary:
        """Raises LabError if the module cannot be parsed."""
        if module.name not in self._summaries:
            inputs = [module.package, digest(module.source)]
            found = self._memo.get(f"summary {module.name}", inputs, lambda: _summarise(module))
            self._summaries[module.name] = found
        return self._summaries[module.name]

    def roles(self, module: Module) -> dict[str, str]:
        """The role of each package that it imports, and of each name that it calls as it is imported."""
        try:
            return {dotted: self.role(dotted) for dotted in self.summary(module)["uses"]}
        except LabError:
            return {}

    def role(self, dotted: str) -> str:
        """EXPERIMENT or STEP for our decorators, even re-exported. Else what a call of it may do."""
        origin, needs = self._origin(dotted)
        if needs is None:
            return self._role_of_last(origin)
        seen, todo, roles = {origin}, list(needs), set[str]()
        while todo:
            origin, needs = self._origin(todo.pop())
            if origin not in seen:
                seen.add(origin)
                todo += needs or ()
                roles.update([] if needs is not None else [self._role_of_last(origin)])
        return PURE if not roles else CONSTRUCTS if roles == {CONSTRUCTS} else PROJECT

    def _role_of_last(self, dotted: str) -> str:
        """For a name of which no more is known. By custom, a library's class starts with a capital."""
        if dotted in DECORATORS:
            return DECORATORS[dotted]
        if dotted.startswith(UNKNOWN) or self.snapshot.module(dotted.partition(".")[0]):
            return PROJECT
        is_class = "." in dotted and dotted.rpartition(".")[2][0].isupper()
        return CONSTRUCTS if is_class or dotted == "numpy.random.default_rng" else LIBRARY

    def _origin(self, dotted: str, hops: int = 0) -> tuple[str, list[str] | None]:
        """Where a name comes from, and what a call of it needs if it is the project's own."""
        if (
            hops > MOST_HOPS
            or dotted.startswith(UNKNOWN)
            or not self.snapshot.module(dotted.partition(".")[0])
        ):
            return dotted, None
        module, rest = self.snapshot.split(dotted)
        try:
            summary = self.summary(module)
        except LabError:
            return dotted, None
        first, dot, others = rest.partition(".")
        if first in summary["imports"]:
            return self._origin(summary["imports"][first] + dot + others, hops + 1)
        return dotted, summary["needs"].get(rest)


def _summarise(module: Module) -> Summary:
    tree = module.tree
    names = Names(tree, module.package)
    purity = Purity(tree, names, module.name)
    decorated: list[Decorated] = [
        {"name": name, "line": function.lineno, "decorator": full, "title": _title(decorator)}
        for name, function in functions(tree)
        for decorator in function.decorator_list
        if (full := names.full(callee(decorator)))
    ]
    uses = {need for node in tree.body for need in purity.of_statement(node)}
    uses |= {need for node in tree.body if isinstance(node, ast.Assign) for need in purity.of(node)}
    uses |= {each["decorator"] for each in decorated}
    uses |= {target[0] for targets in names.imports.values() for target in targets if target[0] != "*"}
    return {
        "imports": {name: full for name in names.imports if (full := names.full(ast.Name(name)))},
        "needs": {name: sorted(needs) for name, needs in purity.of_callables().items()},
        "decorated": decorated,
        "uses": sorted(uses),
    }


def _title(decorator: ast.expr) -> str | None:
    for keyword in getattr(decorator, "keywords", ()):
        if keyword.arg == "title" and isinstance(keyword.value, ast.Constant):
            return str(keyword.value.value or "") or None
    return None
