"""A module cut into the pieces that a result can depend on, without comments, docstrings or layout."""

import ast
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from types import CodeType

from site_builder.errors import LabError
from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.purity import is_definition
from site_builder.sources.module import Module
from site_builder.sources.syntax import (
    LONGEST_PATH,
    OPTIONS,
    Chain,
    Function,
    Names,
    bound,
    chain,
    functions,
    imported,
)

NO_EFFECT = sys.stdlib_module_names | {"site_builder"}  # importing these changes no result
NEVER = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")
CHANGED = "="  # ends the dotted name of an object that the code assigns into


@dataclass(frozen=True)
class Piece:
    digest: str
    names: frozenset[Chain] = frozenset()  # the dotted names that it mentions, of its own module
    far_names: frozenset[Chain] = frozenset()  # and those that start from an import inside it
    imports: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    attributes: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Outline:
    digest: str  # of all its code
    bodies: dict[str, Piece]  # of functions and methods; they count if they ran
    definitions: dict[str, Piece]  # by name, less function bodies; they count if that name is reached
    effects: list[Piece | str]  # other statements, and names imported, in order; they always count
    imports: dict[str, set[Chain]]  # what each imported name stands for


def outline(module: Module) -> Outline:
    try:
        tree = _bare(module.parse())
        names = Names(tree, module.package)
        bodies = _cut_bodies(tree, names, module.package)
    except (LabError, SyntaxError):  # importing it will say what is wrong
        return Outline(digest(module.source), {}, {}, [Piece(digest(module.source))], {})
    definitions, effects = _sort_statements(tree, names, module.package)
    whole = digest([ast.dump(tree), {name: body.digest for name, body in bodies.items()}])
    return Outline(whole, bodies, definitions, effects, names.imports)


def _bare(tree: ast.Module) -> ast.Module:
    """Drops docstrings, and the blocks that only a script or a type checker runs."""
    tree.body = [each for node in tree.body for each in (node.orelse if _never_runs(node) else [node])]  # type: ignore[attr-defined]
    todo: list[ast.AST] = [tree]
    while todo:
        node = todo.pop()
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]
        todo += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return tree


def _never_runs(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in NEVER


def _cut_bodies(tree: ast.Module, names: Names, package: str) -> dict[str, Piece]:
    """Takes the functions' bodies and the decorators' options out of the tree."""
    code: dict[str, list[ast.AST]] = {}
    used: dict[str, set[str]] = {}
    for name, function in functions(tree):
        for index, call in names.options(function):
            code.setdefault(name + OPTIONS, []).append(call)
            function.decorator_list[index] = call.func
        compiled = _compile(function)
        used.setdefault(name, set()).update(_nonlocal_names(compiled))
        code.setdefault(name, []).append(ast.Module(function.body, []))
        is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
        function.body = [ast.Pass()] if is_generator else []  # calling a generator runs none of its body
    pieces = {name: _piece(nodes, package) for name, nodes in code.items()}
    for name, globals_ in used.items():
        pieces[name] = replace(
            pieces[name], names=frozenset(n for n in pieces[name].names if n[0] in globals_)
        )
    return pieces


def _compile(function: Function) -> CodeType:
    for node in ast.walk(function):
        if getattr(node, "body", None) == []:  # it held only a docstring
            node.body = [ast.Pass(lineno=1, col_offset=0)]  # type: ignore[attr-defined]
    with warnings.catch_warnings(action="ignore"):
        return compile(ast.Module([function], []), "", "exec", dont_inherit=True)


def _nonlocal_names(code: CodeType) -> Iterator[str]:
    """Leaves scoping to Python's compiler: local variables are not among a code object's names."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nonlocal_names(constant)


def _sort_statements(
    tree: ast.Module, names: Names, package: str
) -> tuple[dict[str, Piece], list[Piece | str]]:
    """Order matters to a name that is bound twice or comes of an effect, so its statements are effects."""
    bindings = Counter(name for node in tree.body for name in bound(node))
    bindings.update({name: len(targets) for name, targets in names.imports.items()})
    definitions: dict[str, Piece] = {}
    effects: list[Piece | str] = []
    stateful: set[str] = set()
    past_imports, barriers = False, 0
    for node in tree.body:
        piece = _piece([node], package)
        if aliases := list(imported(node, package)):
            foreign = any(target[0] not in NO_EFFECT for _, target, _ in aliases)
            ordered = (foreign and past_imports) or any(
                name == "*" or bindings[name] > 1 or target[0] == "__future__" for name, target, _ in aliases
            )
            definitions |= {name: Piece(digest([target, barriers])) for name, target, _ in aliases}
            effects += [dotted for _, _, dotted in aliases]
            if ordered:
                effects.append(Piece(piece.digest))
                barriers += 1
            continue
        past_imports, own = True, bound(node)
        is_value = not isinstance(node, Function | ast.ClassDef)
        tainted = is_value and any(name[0] in stateful for name in piece.names)
        if is_definition(node, names) and not tainted and all(bindings[name] == 1 for name in own):
            placed = replace(piece, digest=digest([piece.digest, barriers if piece.names else 0]))
            definitions |= dict.fromkeys(sorted(own), placed)
        else:
            effects.append(piece)
            stateful |= own if is_value else set()
            barriers += 1
    return definitions, effects


def _piece(nodes: Sequence[ast.AST], package: str) -> Piece:
    names, strings, attributes = set[Chain](), set[str](), set[str]()
    aliases: list[tuple[str, Chain, str]] = []
    todo = list(nodes)
    while todo:
        node = todo.pop()
        if changed := _changed(node):
            names.add((*changed, CHANGED))
        if parts := chain(node):
            if len(parts) > 1 or not isinstance(getattr(node, "ctx", None), ast.Store):
                names.add(parts)
            attributes.update(parts[1:])
            continue
        if isinstance(node, ast.Attribute):
            attributes.add(node.attr)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add((node.target.id,))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.update(
                [node.value] if len(node.value) <= LONGEST_PATH else re.findall(r"[\w./-]+", node.value)
            )
        aliases += imported(node, package)
        todo += ast.iter_child_nodes(node)
    far = {target + name[1:] for alias, target, _ in aliases for name in names if name[0] == alias}
    return Piece(
        digest([ast.dump(node) for node in nodes]),
        frozenset(names),
        frozenset(far),
        frozenset(dotted for _, _, dotted in aliases),
        frozenset(strings),
        frozenset(attributes),
    )


def _changed(node: ast.AST) -> Chain:
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return chain(node.value)
    if isinstance(node, ast.Call) and node.args and chain(node.func) in (("setattr",), ("vars",)):
        return chain(node.args[0])
    return ()
