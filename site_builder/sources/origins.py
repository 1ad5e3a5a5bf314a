"""Follows an imported name through the project's modules to where it comes from."""

import ast
from typing import TypedDict

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.purity import EXPERIMENT, LIBRARY, PLAIN_CLASS, STEP, Purity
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
OTHER = "project"  # any other thing of the project's own


class Decorated(TypedDict):
    name: str
    line: int
    decorator: str  # dotted, as imported
    title: str | None  # if it is written out as text


class Summary(TypedDict):
    """What other modules need to know of a module. It depends on that module's text alone."""

    imports: dict[str, str]  # the dotted name behind each imported name
    stars: list[str]  # the modules of `from … import *`
    plain_classes: list[str]
    decorated: list[Decorated]
    uses: list[str]  # the imported names whose role decides how the module is cut into pieces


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
        """The role of each imported name that the module calls or decorates with, and of each package."""
        try:
            return {dotted: self.role(dotted) for dotted in self.summary(module)["uses"]}
        except LabError:
            return {}

    def role(self, dotted: str, hops: int = 0) -> str:
        """EXPERIMENT or STEP for our decorators, however they are re-exported. Else whose the thing is."""
        if dotted in DECORATORS:
            return DECORATORS[dotted]
        if not self.snapshot.module(dotted.partition(".")[0]):
            return LIBRARY
        module, rest = self.snapshot.split(dotted)
        try:
            summary = self.summary(module)
        except LabError:
            return OTHER
        first, dot, others = rest.partition(".")
        if rest in summary["plain_classes"]:
            neighbours = (name for name in summary["uses"] if "." not in name and self.snapshot.module(name))
            return PLAIN_CLASS if set(neighbours) <= {module.name.partition(".")[0]} else OTHER
        if not rest or hops > MOST_HOPS:
            return OTHER
        if first in summary["imports"]:
            return self.role(summary["imports"][first] + dot + others, hops + 1)
        behind_stars = (self.role(f"{star}.{rest}", MOST_HOPS) for star in summary["stars"])
        return next((role for role in behind_stars if role in (EXPERIMENT, STEP)), OTHER)


def _summarise(module: Module) -> Summary:
    tree = module.tree
    names = Names(tree, module.package)
    packages = {target[0] for targets in names.imports.values() for target in targets}
    own_package = module.name.partition(".")[0]
    # All but its own package are taken for libraries here. `Origins.role` checks that.
    purity = Purity(tree, names, dict.fromkeys(packages - {own_package}, LIBRARY))
    decorated: list[Decorated] = [
        {"name": name, "line": function.lineno, "decorator": full, "title": _title(decorator)}
        for name, function in functions(tree)
        for decorator in function.decorator_list
        if (full := names.full(callee(decorator)))
    ]
    assignments = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
    calls = (each for node in assignments for each in ast.walk(node) if isinstance(each, ast.Call))
    uses = {names.full(call.func) for call in calls} | {each["decorator"] for each in decorated}
    uses |= packages
    return {
        "imports": {name: full for name in names.imports if (full := names.full(ast.Name(name)))},
        "stars": sorted(".".join(target[:-1]) for target in names.imports.get("*", ())),
        "plain_classes": sorted(purity.plain_classes),
        "decorated": decorated,
        "uses": sorted(uses - {""}),
    }


def _title(decorator: ast.expr) -> str | None:
    for keyword in getattr(decorator, "keywords", ()):
        if keyword.arg == "title" and isinstance(keyword.value, ast.Constant):
            return str(keyword.value.value or "") or None
    return None
