"""Tells a definition, which only gives a name a value, from a statement that may have any effect.

The lists here name what is known to change nothing else. All that is not listed counts as an effect.
"""

import ast
from collections.abc import Iterable, Mapping

from site_builder.sources.syntax import Function, Names, callee, chain

# The roles of an imported name, as `Origins` finds them.
EXPERIMENT, STEP, LIBRARY, PLAIN_CLASS = "experiment", "step", "library", "plain class"

HARMLESS_MODULES = "abc collections dataclasses enum fractions functools itertools math re typing"
HARMLESS_BUILTINS = """abs all any bool bytes classmethod complex dict enumerate filter float frozenset int
    len list map max min object property range reversed round set slice sorted staticmethod str sum tuple zip
    Exception KeyError RuntimeError TypeError ValueError"""
HARMLESS_NUMPY = """abs arange array asarray concatenate cos dtype exp eye float32 float64 full geomspace
    linspace log log2 log10 logspace ones round sin sqrt unique zeros"""
HARMLESS = frozenset(
    [
        *HARMLESS_MODULES.split(),
        *(f"builtins.{name}" for name in HARMLESS_BUILTINS.split()),
        *(f"numpy.{name}" for name in HARMLESS_NUMPY.split()),
        *(f"os.path.{name}" for name in ("abspath", "dirname", "join")),
        *(f"pathlib.{name}" for name in ("Path", "PurePath", "PurePosixPath", "Path.cwd", "Path.home")),
        *("contextlib.contextmanager", "decimal.Decimal", "logging.getLogger", "numba.jit", "numba.njit"),
    ]
)
READING_METHODS = """absolute as_posix astype expanduser items joinpath keys lower read_bytes read_text
    relative_to reshape resolve round split splitlines strip tolist values with_name with_suffix"""
READS_ONLY = frozenset(READING_METHODS.split())
CALLERS = ("builtins.map", "builtins.filter", "functools.reduce", "itertools.starmap")
ITERATORS = (
    "itertools.",
    "builtins.enumerate",
    "builtins.filter",
    "builtins.map",
    "builtins.reversed",
    "builtins.zip",
)
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")


class Purity:
    """Judges the statements of one module. `roles` says what its imported names are."""

    def __init__(self, tree: ast.Module, names: Names, roles: Mapping[str, str]) -> None:
        self.names, self.roles = names, roles
        self.plain_classes: set[str] = set()  # making an instance of one changes nothing but the instance
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and self._is_plain_class(node):
                self.plain_classes.add(node.name)

    def role(self, node: ast.expr) -> str | None:
        return self.roles.get(self.names.full(node))

    def is_definition(self, node: ast.stmt) -> bool:
        if isinstance(node, Function):
            return self.are_harmless(node.decorator_list) and self.calls_harmlessly(node.args)
        if isinstance(node, ast.ClassDef):
            header = self.are_harmless(node.decorator_list) and all(map(self.calls_harmlessly, node.bases))
            return header and not node.keywords and all(map(self.is_definition, node.body))
        if isinstance(node, ast.Assign | ast.AnnAssign):
            return _binds_only(node) and not self._is_iterator(node.value) and self.calls_harmlessly(node)
        return isinstance(node, ast.Pass | ast.TypeAlias)

    def is_construction(self, node: ast.stmt) -> bool:
        """Whether it only makes objects and names them, as `MODEL = Ridge(alpha=1)` does."""
        if not isinstance(node, ast.Assign | ast.AnnAssign) or self._is_iterator(node.value):
            return False
        return _binds_only(node) and self.calls_harmlessly(node, constructing=True)

    def are_harmless(self, decorators: Iterable[ast.expr]) -> bool:
        return all(self._is_harmless(callee(each)) and self.calls_harmlessly(each) for each in decorators)

    def calls_harmlessly(self, node: ast.AST, constructing: bool = False) -> bool:
        """Whether evaluating it calls only what changes nothing else."""
        if isinstance(node, ast.Lambda):
            return self.calls_harmlessly(node.args, constructing)
        if isinstance(node, ast.NamedExpr):
            return False
        if isinstance(node, ast.Call):
            is_allowed = self._is_harmless(node.func) or (constructing and self._is_constructor(node.func))
            if not is_allowed or not all(map(self._is_harmless_callback, self._callbacks(node))):
                return False
        return all(self.calls_harmlessly(child, constructing) for child in ast.iter_child_nodes(node))

    def _is_harmless(self, function: ast.expr) -> bool:
        if parts := chain(function):
            full = self.names.full(function)
            is_listed = full in HARMLESS or full.partition(".")[0] in HARMLESS
            return is_listed or parts[1:] == ("setter",) or self.role(function) in (EXPERIMENT, STEP)
        if isinstance(function, ast.Attribute):  # a method of a text, or of what a call gave
            return isinstance(function.value, ast.Constant) or function.attr in READS_ONLY
        return False

    def _is_constructor(self, function: ast.expr) -> bool:
        """By custom, a library's class starts with a capital."""
        if chain(function) and ".".join(chain(function)) in self.plain_classes:
            return True
        full = self.names.full(function)
        is_class = full.rpartition(".")[2][:1].isupper() or full == "numpy.random.default_rng"
        return self.role(function) == PLAIN_CLASS or (is_class and self._is_from_a_library(function))

    def _is_from_a_library(self, node: ast.expr) -> bool:
        full = self.names.full(node)
        return bool(full) and self.roles.get(full, self.roles.get(full.partition(".")[0])) == LIBRARY

    def _is_plain_class(self, node: ast.ClassDef) -> bool:
        def is_plain_base(base: ast.expr) -> bool:
            return ast.unparse(base) in self.plain_classes or self._is_from_a_library(base)

        methods = [each for each in node.body if isinstance(each, Function) and each.name in CONSTRUCTORS]
        fills_only = all(self._fills_instance(each) for method in methods for each in method.body)
        has_factory = any(isinstance(each, ast.Lambda) for each in ast.walk(node))
        return (
            self.is_definition(node)
            and fills_only
            and not has_factory
            and all(map(is_plain_base, node.bases))
        )

    def _fills_instance(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Expr):
            return isinstance(node.value, ast.Constant) or ast.unparse(node).startswith("super().__init__(")
        if not isinstance(node, ast.Assign | ast.AnnAssign):
            return isinstance(node, ast.Pass)
        changed = [part for part in _target_parts(node) if isinstance(part, ast.Attribute | ast.Subscript)]
        is_own = all(len(chain(part)) == 2 and chain(part)[0] == "self" for part in changed)
        return is_own and self.calls_harmlessly(node, constructing=True)

    def _is_iterator(self, value: ast.expr | None) -> bool:
        """Merely reading an iterator changes it."""
        full = self.names.full(value.func) if isinstance(value, ast.Call) else ""
        return full.startswith(ITERATORS) or isinstance(value, ast.GeneratorExp)

    def _callbacks(self, call: ast.Call) -> list[ast.expr]:
        """The arguments that a harmless function calls in its turn."""
        given = call.args[:1] if self.names.full(call.func).startswith(CALLERS) else []
        return given + [keyword.value for keyword in call.keywords if keyword.arg in ("key", "func")]

    def _is_harmless_callback(self, function: ast.expr) -> bool:
        if isinstance(function, ast.Lambda):
            return self.calls_harmlessly(function.body)
        return self._is_harmless(function)


def _target_parts(node: ast.Assign | ast.AnnAssign) -> list[ast.AST]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [part for target in targets for part in ast.walk(target)]


def _binds_only(node: ast.Assign | ast.AnnAssign) -> bool:
    """False if it assigns into an object that exists."""
    return not any(isinstance(part, ast.Attribute | ast.Subscript) for part in _target_parts(node))
