"""Takes out of a syntax tree what cannot change a result, and writes the rest alike on every Python."""

import ast
import dis
import re
import warnings
from collections.abc import Iterator
from types import CodeType

from site_builder.sources.syntax import Function, outer_statements

NEVER = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")
GLOBAL_ACCESS = {f"{verb}_{scope}" for verb in ("LOAD", "STORE", "DELETE") for scope in ("GLOBAL", "NAME")}
SEES_LOCALS = {"locals", "vars", "dir", "eval", "exec", "f_locals", "co_varnames"}
IGNORED_FIELDS = ("ctx", "kind", "type_comment")


def written(node: object) -> str:
    """Like `ast.dump`, but without the empty fields and parts that differ between versions of Python."""
    if isinstance(node, ast.Constant):
        return ascii(node.value) if type(node.value) is not int else hex(node.value)
    if isinstance(node, ast.JoinedStr):
        parts = [part for part in node.values if not (isinstance(part, ast.Constant) and not part.value)]
        return f"f{written(parts)}"
    if isinstance(node, ast.AST):
        fields = ((name, value) for name, value in ast.iter_fields(node) if name not in IGNORED_FIELDS)
        given = (f"{name}={written(value)}" for name, value in fields if value not in (None, [], 0))
        return f"{type(node).__name__}({','.join(given)})"
    return f"[{','.join(map(written, node))}]" if isinstance(node, list) else ascii(node)


def drop_prose(tree: ast.Module) -> None:
    """Drops docstrings, and the blocks that only a script or a type checker runs."""
    kept: list[ast.stmt] = []
    for statement in tree.body:
        never_runs = isinstance(statement, ast.If) and ast.unparse(statement.test) in NEVER
        kept += vars(statement)["orelse"] if never_runs else [statement]
    tree.body = kept
    todo: list[ast.AST] = [tree]
    while todo:
        node = todo.pop()
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [each for each in body if not _does_nothing(each)]
        todo += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))


def words_in(tree: ast.AST) -> set[str]:
    """The words in all its strings."""
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}


def global_names(function: Function) -> set[str]:
    """The module's names that a function uses. Scoping is left to Python's compiler."""
    bare = [node for node in ast.walk(function) if getattr(node, "body", None) == []]
    for node in bare:  # they held only a docstring
        vars(node)["body"] = [ast.Pass(lineno=1, col_offset=0)]
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.Module([function], []), "", "exec", dont_inherit=True)
    for node in bare:
        vars(node)["body"] = []
    return {name for inner in _inner_code(code) for name in _accessed(inner)}


def number_locals(function: Function, reserved: set[str]) -> None:
    """Renames its local variables in order of appearance, so that their names do not count.

    `reserved` names stay: globals, and words in strings, since a query may name a variable.
    """
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    mentioned = {node.id for node in variables} | {n.attr for n in nodes if isinstance(n, ast.Attribute)}
    if mentioned & SEES_LOCALS or any(isinstance(node, ast.ClassDef) for node in nodes):
        return
    fixed = reserved | {name for node in (*ast.walk(function.args), *nodes) for name in _bound_by_text(node)}
    assigned = (node.id for node in variables if isinstance(node.ctx, ast.Store) and node.id not in fixed)
    numbers = {name: f"%{index}" for index, name in enumerate(dict.fromkeys(assigned))}
    for node in variables:
        node.id = numbers.get(node.id, node.id)


def take_annotations(function: Function) -> list[ast.AST]:
    """Removes the annotations of its parameters and result, and gives them, each with its place.

    One that calls something stays, as the call may have an effect.
    """
    taken: list[ast.AST] = []
    parameters = [node for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    for owner, field in [*((each, "annotation") for each in parameters), (function, "returns")]:
        annotation = getattr(owner, field)
        if annotation and not any(isinstance(node, ast.Call) for node in ast.walk(annotation)):
            taken.append(ast.keyword(f"{function.name}.{getattr(owner, 'arg', '')}", annotation))
            setattr(owner, field, None)
    return taken


def take_variable_annotations(scope: ast.Module | Function) -> list[ast.AST]:
    """Turns `x: int = 1` into `x = 1`. In a class it stays, since dataclasses and the like read it."""
    taken: list[ast.AST] = []
    statements = [node for prefix, node in outer_statements(scope) if not prefix]
    for parent in (scope, *(node for node in statements if not isinstance(node, Function | ast.ClassDef))):
        for block in (value for _, value in ast.iter_fields(parent) if isinstance(value, list)):
            for index, node in enumerate(block):
                if isinstance(node, ast.AnnAssign) and node.value:
                    taken.append(ast.keyword(ast.unparse(node.target), node.annotation))
                    block[index] = ast.copy_location(ast.Assign([node.target], node.value), node)
    return taken


def _does_nothing(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or isinstance(statement, ast.Pass)


def _inner_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner_code(constant)


def _accessed(code: CodeType) -> Iterator[str]:
    return (each.argval for each in dis.get_instructions(code) if each.opname in GLOBAL_ACCESS)


def _bound_by_text(node: ast.AST) -> list[str]:
    """The names that a node binds with no `ast.Name`: parameters, imports, `except … as`, and so on."""
    if isinstance(node, ast.Global | ast.Nonlocal):
        return node.names
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.arg):
        return [node.arg]
    return [name for field in ("name", "rest") if isinstance(name := getattr(node, field, None), str)]
