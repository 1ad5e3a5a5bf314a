"""Tells a definition, which only gives a name a value, from a statement that may have any effect.

A piece of code *needs* the functions and classes that it calls. It has no effect if none of them has.

The lists here name what is known to change nothing else. All that is not listed counts as an effect.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from site_builder.sources.fingerprints.tables import fixed_items, item_name
from site_builder.sources.syntax import Function, Names, bound, callee, chain

# The roles of a dotted name, as `Origins` finds them.
EXPERIMENT, STEP = "experiment", "step"
PURE = "pure"  # calling it changes nothing else
CONSTRUCTS = "constructs"  # calling it also makes a library's objects, which by custom changes nothing else
LIBRARY, PROJECT = "library", "project"  # anything else
UNKNOWN = "?"  # among the needs of code that may do anything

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
        *(
            "contextlib.contextmanager",
            "os.getenv",
            "os.environ.get",
            "decimal.Decimal",
            "logging.getLogger",
            "numba.jit",
            "numba.njit",
        ),
    ]
)
READING_METHODS = """absolute as_posix astype expanduser items joinpath keys lower read read_bytes read_text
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
    """Finds what the code of one module needs, as dotted names."""

    def __init__(self, tree: ast.Module, names: Names, module: str) -> None:
        self.tree, self.names, self.module = tree, names, module
        self._bindings = Counter(name for node in tree.body for name in bound(node))
        values = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
        # Merely reading an iterator changes it, and a call may give one.
        self._consumable = {
            name for node in values if self._may_be_iterator(node.value) for name in bound(node)
        }

    def of_statement(self, node: ast.stmt) -> set[str]:
        """What it takes for a statement at the top level, or in a class, to be a definition."""
        if isinstance(node, Function):
            return self.of_decorators(node.decorator_list) | self.of(node.args)
        if isinstance(node, ast.ClassDef) and not node.keywords:
            body = (need for statement in node.body for need in self.of_statement(statement))
            return {*self.of_decorators(node.decorator_list), *self.of(*node.bases), *body}
        if isinstance(node, ast.Assign | ast.AnnAssign) and not _changed_by(node):
            return {UNKNOWN} if self._is_iterator(node.value) else self.of(node)
        return set() if isinstance(node, ast.Pass | ast.TypeAlias) else {UNKNOWN}

    def of_decorators(self, decorators: Iterable[ast.expr]) -> set[str]:
        return {need for each in decorators for need in (*self._of_callee(callee(each)), *self.of(each))}

    def of(self, *nodes: ast.AST) -> set[str]:
        """What evaluating these calls. The body of a lambda is not evaluated."""
        needs: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await):
                needs.add(UNKNOWN)
            elif isinstance(node, ast.Call) and not chain(node):
                needs |= self._of_call(node)
            needs |= (
                self.of(node.args) if isinstance(node, ast.Lambda) else self.of(*ast.iter_child_nodes(node))
            )
        return needs

    def of_callables(self) -> dict[str, set[str]]:
        """What a call needs of each of the module's functions, classes, methods and items of dicts."""
        found = dict(each for node in self.tree.body for each in self._callables(node))
        for name, item in fixed_items(self.tree):
            found[name] = found.get(name, set()) | self._of_stored(item)
        return {name: needs for name, needs in found.items() if self._bindings[name.partition(".")[0]] == 1}

    def _callables(self, node: ast.stmt) -> Iterator[tuple[str, set[str]]]:
        if isinstance(node, ast.FunctionDef):
            yield node.name, self._of_function(node)
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield from ((name, self._of_stored(node.value)) for name in bound(node))
        elif isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            making = [self._of_function(each) for each in methods if each.name in CONSTRUCTORS]
            bases = [self._of_callee(base) for base in node.bases]
            has_factory = any(getattr(each, "arg", "") == "default_factory" for each in ast.walk(node))
            yield node.name, self.of_statement(node).union(*making, *bases, [UNKNOWN] if has_factory else [])
            yield from ((f"{node.name}.{each.name}", self._of_function(each)) for each in methods)

    def _of_stored(self, value: ast.expr) -> set[str]:
        if isinstance(value, ast.Lambda):
            return self._of_body(value, [ast.Return(value.body)])
        return self._of_callee(value) if chain(value) else {UNKNOWN}

    def _of_function(self, function: ast.FunctionDef) -> set[str]:
        """A decorator, even one of ours, may do anything when the function is called."""
        is_wrapped = bool(self.of_decorators(function.decorator_list))
        return {UNKNOWN} if is_wrapped else self._of_body(function, function.body)

    def _of_body(self, function: ast.FunctionDef | ast.Lambda, body: list[ast.stmt]) -> set[str]:
        nodes = [node for statement in body for node in ast.walk(statement)]
        variables = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own |= {node.id for node in variables if isinstance(node.ctx, ast.Store)}
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        callees = (call.func.value if isinstance(call.func, ast.Subscript) else call.func for call in calls)
        calls_its_own = any(parts[0] in own for parts in map(chain, callees) if parts)
        fills_self = getattr(function, "name", "") in CONSTRUCTORS
        statements = (node for node in nodes if isinstance(node, ast.stmt))
        if calls_its_own or not all(self._is_local(each, fills_self) for each in statements):
            return {UNKNOWN}
        if any(node.id in self._consumable for node in variables):
            return {UNKNOWN}
        # A lambda that it gives may be called at once, as that of a decorator with arguments is.
        return self.of(*body, *(node.body for node in nodes if isinstance(node, ast.Lambda)))

    def _is_local(self, node: ast.stmt, fills_self: bool) -> bool:
        """Whether a statement in a function changes only its variables, or the object that it makes."""
        if isinstance(node, ast.Assign | ast.AnnAssign):
            return all(fills_self and chain(part)[:-1] == ("self",) for part in _changed_by(node))
        if isinstance(node, ast.Return):
            return not self._is_iterator(node.value)
        return isinstance(node, ast.If | ast.For | ast.Expr | ast.Pass | ast.Assert | ast.Raise)

    def _of_call(self, call: ast.Call) -> set[str]:
        full = self.names.full(call.func)
        if full == "builtins.open":
            return (
                set()
                if len(call.args) == 1 and "mode" not in (each.arg for each in call.keywords)
                else {UNKNOWN}
            )
        if ast.unparse(call.func) in ("super", "super().__init__"):  # the class's bases are among its needs
            return set()
        callbacks = call.args[:1] if full.startswith(CALLERS) else []
        callbacks += [each.value for each in call.keywords if each.arg in ("key", "func")]
        calling = [
            self.of(each.body) if isinstance(each, ast.Lambda) else self._of_callee(each)
            for each in callbacks
        ]
        return self._of_callee(call.func).union(*calling)

    def _of_callee(self, function: ast.expr) -> set[str]:
        if parts := chain(function):
            full = self.names.full(function)
            if full in HARMLESS or full.partition(".")[0] in HARMLESS or parts[1:] == ("setter",):
                return set()
            return {self._dotted(function)}
        if isinstance(function, ast.Subscript) and isinstance(function.slice, ast.Constant):
            return {item_name(self._dotted(function.value), function.slice)}
        if not isinstance(function, ast.Attribute):
            return {UNKNOWN}
        owner = function.value  # a text, or what a call gave
        makers = self._of_callee(owner.func) if isinstance(owner, ast.Call) else set()
        if makers - {"builtins.open"}:
            return {f"{maker}.{function.attr}" for maker in makers}
        return set() if isinstance(owner, ast.Constant) or function.attr in READS_ONLY else {UNKNOWN}

    def _dotted(self, node: ast.expr) -> str:
        parts = chain(node)
        is_own = parts and parts[0] in self.names.own
        return ".".join((self.module, *parts)) if is_own else self.names.full(node) or UNKNOWN

    def _is_iterator(self, value: ast.expr | None) -> bool:
        full = self.names.full(value.func) if isinstance(value, ast.Call) else ""
        return full.startswith((*ITERATORS, "builtins.open")) or isinstance(value, ast.GeneratorExp)

    def _may_be_iterator(self, value: ast.expr | None) -> bool:
        return self._is_iterator(value) or (isinstance(value, ast.Call) and bool(self._of_callee(value.func)))


def _changed_by(node: ast.Assign | ast.AnnAssign) -> list[ast.AST]:
    """The attributes and items that it assigns to."""
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = (part for target in targets for part in ast.walk(target))
    return [part for part in parts if isinstance(part, ast.Attribute | ast.Subscript)]
