"""A run's progress, with nothing declared in the lab: how far its outermost `for` loop has come."""

import ast
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any

HOOK = "__live_lab_loop__"
INTERVAL = 0.1  # seconds before a loop's first report, and between reports

# Takes the loop's name, the passes done, and the passes in all or 0. An empty name says that it has ended.
ReportPasses = Callable[[str, int, int], object]


class LoopCounter:
    """Counts the passes of the outermost loop. Hooked code calls it with the iterable of each loop."""

    def __init__(self, report: ReportPasses) -> None:
        self.report = report
        self.is_counting = False

    def __call__(self, items: Any, name: str) -> Any:
        return items if self.is_counting else self._counted(items, name)

    def _counted(self, items: Iterable[Any], name: str) -> Iterator[Any]:
        """Yields the items. A loop that is over at once, as those that set things up are, never shows."""
        total = _length(items)
        due = time.monotonic() + INTERVAL
        was_reported = False
        self.is_counting = True
        try:
            for done, item in enumerate(items):
                if time.monotonic() >= due:
                    due = time.monotonic() + INTERVAL
                    was_reported = True
                    self.report(name, done, total)
                yield item
        finally:
            self.is_counting = False
            if was_reported:
                self.report("", 0, 0)


def with_hooks(tree: ast.Module) -> ast.Module:
    """Passes the iterable of each `for` statement in a function through HOOK."""
    for function, name in _functions(tree, "run"):
        nodes = list(_own_nodes(function))
        # A generator's loop stays open while its caller works, so it would hide the caller's loops.
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
            continue
        for node in nodes:
            if isinstance(node, ast.For):
                node.iter = _hooked(node.iter, name)
    return ast.fix_missing_locations(tree)


def _functions(node: ast.AST, owner: str) -> Iterator[tuple[ast.FunctionDef, str]]:
    """Each function within a node, with a name for readers. A special method takes that of its class."""
    for child in ast.iter_child_nodes(node):
        name = owner
        if isinstance(child, ast.FunctionDef | ast.ClassDef) and not child.name.endswith("__"):
            name = child.name.replace("_", " ").strip() or owner
        if isinstance(child, ast.FunctionDef):
            yield child, name
        yield from _functions(child, name)


def _hooked(items: ast.expr, name: str) -> ast.expr:
    match items:
        case ast.Call(ast.Name("enumerate" | "zip"), [first, *_]) if not isinstance(first, ast.Starred):
            items.args[0] = _hooked(first, name)  # unlike them, their argument may have a length
            return items
    call = ast.Call(ast.Name(HOOK, ast.Load()), [items, ast.Constant(name)], [])
    return ast.copy_location(call, items)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function's body, without those of the functions and classes that it defines."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child
            yield from _own_nodes(child)


def _length(items: object) -> int:
    try:
        return len(items) if isinstance(items, Sized) else 0
    except TypeError, OverflowError:  # the browser's integers have 32 bits
        return 0
