"""Which statements format 1 took for plain definitions. Frozen."""

import ast

from site_builder.sources.fingerprints.format1.tree import Function, Names, chain

# Calling, decorating with or inheriting from these changes nothing else. All that is not listed might.
HARMLESS_MODULES = """abc collections dataclasses decimal enum fractions functools itertools math pathlib re
    typing"""
HARMLESS_BUILTINS = """abs all any bool bytes classmethod complex dict enumerate filter float frozenset int
    len list map max min object property range reversed round set slice sorted staticmethod str sum tuple zip
    Exception KeyError RuntimeError TypeError ValueError"""
HARMLESS_NUMPY = """abs arange array asarray concatenate cos dtype exp eye float32 float64 full geomspace
    linspace log log2 log10 logspace ones round sin sqrt unique zeros"""
HARMLESS = frozenset(
    [
        *HARMLESS_MODULES.split(),
        *("site_builder.experiment", "site_builder.step"),
        *(f"builtins.{name}" for name in HARMLESS_BUILTINS.split()),
        *(f"numpy.{name}" for name in HARMLESS_NUMPY.split()),
        *(f"os.path.{name}" for name in ("abspath", "dirname", "join")),
        *("contextlib.contextmanager", "logging.getLogger", "numba.jit", "numba.njit"),
    ]
)
CALLERS = ("builtins.map", "builtins.filter", "functools.reduce", "itertools.starmap")
ITERATORS = (
    "itertools.",
    *(f"builtins.{name}" for name in ("enumerate", "filter", "map", "reversed", "zip")),
)


def is_definition(node: ast.stmt, names: Names) -> bool:
    if isinstance(node, Function):
        return _all_harmless(node.decorator_list, names) and _only_harmless_calls(node.args, names)
    if isinstance(node, ast.ClassDef):  # a base class or a metaclass may keep a registry
        outside = not node.keywords and _all_harmless([*node.decorator_list, *node.bases], names)
        return outside and all(is_definition(statement, names) for statement in node.body)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        changes = any(isinstance(n, ast.Attribute | ast.Subscript) for t in targets for n in ast.walk(t))
        return not changes and not _is_iterator(node.value, names) and _only_harmless_calls(node, names)
    return isinstance(node, ast.Pass) or type(node).__name__ == "TypeAlias"


def _is_iterator(value: ast.expr | None, names: Names) -> bool:
    """Merely reading an iterator changes it."""
    made = isinstance(value, ast.Call) and names.full(value.func).startswith(ITERATORS)
    return made or isinstance(value, ast.GeneratorExp)


def _all_harmless(nodes: list[ast.expr], names: Names) -> bool:
    return all(_is_harmless(node, names) and _only_harmless_calls(node, names) for node in nodes)


def _is_harmless(callee: ast.expr, names: Names) -> bool:
    if parts := chain(callee):
        full = names.full(callee)
        return full in HARMLESS or full.partition(".")[0] in HARMLESS or parts[1:] == ("setter",)
    if isinstance(callee, ast.Call):
        return _is_harmless(callee.func, names)
    if isinstance(callee, ast.Attribute | ast.Subscript):  # a method of a new object, or Generic[T]
        return isinstance(callee.value, ast.Constant) or _is_harmless(callee.value, names)
    return False


def _only_harmless_calls(node: ast.AST, names: Names) -> bool:
    if isinstance(node, ast.Lambda):
        return _only_harmless_calls(node.args, names)
    if isinstance(node, ast.NamedExpr) or (isinstance(node, ast.Call) and not _is_harmless(node.func, names)):
        return False
    if isinstance(node, ast.Call) and not all(
        _calls_harmlessly(each, names) for each in _callbacks(node, names)
    ):
        return False
    return all(_only_harmless_calls(child, names) for child in ast.iter_child_nodes(node))


def _callbacks(call: ast.Call, names: Names) -> list[ast.expr]:
    """The arguments that a harmless function calls in its turn."""
    given = call.args if names.full(call.func).startswith(CALLERS) else []
    keys = [keyword.value for keyword in call.keywords if keyword.arg in ("key", "func")]
    return [*given[:1], *keys]


def _calls_harmlessly(function: ast.expr, names: Names) -> bool:
    if isinstance(function, ast.Lambda):
        return _only_harmless_calls(function.body, names)
    return _is_harmless(function, names)
