"""How format 1 cut a module into pieces, and the digest that it gave each. Frozen."""

import ast
import sys
from collections import Counter
from typing import TypedDict

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.format1.harmless import is_definition
from site_builder.sources.fingerprints.format1.tree import (
    OPTIONS,
    Function,
    Names,
    bound,
    chain,
    functions,
    imported,
)
from site_builder.sources.module import Module

NO_EFFECT = sys.stdlib_module_names | {"site_builder"}
NEVER = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")

Effects = list[tuple[bool, str]]  # whether it is an import, and the name imported or else its digest


class Format1Digests(TypedDict):
    code: str
    body: dict[str, str]
    name: dict[str, str]
    effects: Effects


def cut(module: Module) -> Format1Digests:
    try:
        tree = _bare(module.parse())
    except LabError:
        whole = digest(module.source)
        return {"code": whole, "body": {}, "name": {}, "effects": [(False, whole)]}
    names = Names(tree, module.package)
    bodies = _cut_bodies(tree, names)
    definitions, effects = _sort_statements(tree, names, module.package)
    return {"code": digest([ast.dump(tree), bodies]), "body": bodies, "name": definitions, "effects": effects}


def _bare(tree: ast.Module) -> ast.Module:
    """Drops docstrings, and the blocks that only a script or a type checker runs."""
    kept: list[ast.stmt] = []
    for statement in tree.body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) in NEVER:
            kept += statement.orelse
        else:
            kept.append(statement)
    tree.body = kept
    todo: list[ast.AST] = [tree]
    while todo:
        node = todo.pop()
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
        todo += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return tree


def _cut_bodies(tree: ast.Module, names: Names) -> dict[str, str]:
    """Takes the functions' bodies and the decorators' options out of the tree, and gives their digests."""
    code: dict[str, list[ast.AST]] = {}
    for name, function in functions(tree):
        for index, call in names.options(function):
            code.setdefault(name + OPTIONS, []).append(call)
            function.decorator_list[index] = call.func
        for node in ast.walk(function):
            if getattr(node, "body", None) == []:
                vars(node)["body"] = [ast.Pass()]
        code.setdefault(name, []).append(ast.Module(function.body, []))
        is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
        function.body = [ast.Pass()] if is_generator else []
    return {name: digest([ast.dump(node) for node in nodes]) for name, nodes in code.items()}


def _sort_statements(tree: ast.Module, names: Names, package: str) -> tuple[dict[str, str], Effects]:
    bindings = Counter(name for node in tree.body for name in bound(node))
    bindings.update({name: len(targets) for name, targets in names.imports.items()})
    definitions: dict[str, str] = {}
    effects: Effects = []
    stateful: set[str] = set()
    past_imports, barriers = False, 0
    for node in tree.body:
        own_digest = digest([ast.dump(node)])
        if aliases := list(imported(node, package)):
            may_act = any(target[0] not in NO_EFFECT for _, target, _ in aliases)
            ordered = (may_act and past_imports) or any(
                name == "*" or bindings[name] > 1 or target[0] == "__future__" for name, target, _ in aliases
            )
            definitions |= {name: digest([target, barriers]) for name, target, _ in aliases}
            effects += [(True, dotted) for _, _, dotted in aliases]
            if ordered:
                effects.append((False, own_digest))
                barriers += 1
            continue
        past_imports, own, mentioned = True, bound(node), _mentioned(node)
        is_value = not isinstance(node, Function | ast.ClassDef)
        tainted = is_value and bool(mentioned & stateful)
        if is_definition(node, names) and not tainted and all(bindings[name] == 1 for name in own):
            definitions |= dict.fromkeys(sorted(own), digest([own_digest, barriers if mentioned else 0]))
        else:
            effects.append((False, own_digest))
            stateful |= own if is_value else set()
            barriers += 1
    return definitions, effects


def _mentioned(statement: ast.stmt) -> set[str]:
    """The names that a statement reads."""
    names: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.AugAssign):
            names.update(chain(node.target)[:1])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names
