"""A run's progress, with nothing declared in the lab: how far its outermost `for` loop has come."""

import ast
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any

HOOK = "__live_lab_loop__"
INTERVAL = 0.1  # seconds between reports

Report = Callable[[str, int, int], object]  # the function's name, passes done, and passes in all or 0


class Watch:
    """What `watched` code calls with the iterable of each loop. Inner loops get theirs back untouched."""

    def __init__(self, report: Report) -> None:
        self.report, self.busy, self.due = report, False, 0.0

    def __call__(self, items: Any, function: str) -> Any:
        return items if self.busy else self._counted(items, function)

    def _counted(self, items: Iterable[Any], function: str) -> Iterator[Any]:
        total = _length(items)
        self.busy = True
        try:
            for done, item in enumerate(items):
                if (now := time.monotonic()) >= self.due:
                    self.due = now + INTERVAL
                    self.report(function, done, total)
                yield item
        finally:
            self.busy = False


def watched(tree: ast.Module) -> ast.Module:
    """Passes the iterable of each `for` statement in a function through HOOK."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            nodes = list(_own_nodes(function))
            # A generator's loop stays open while its caller works, so it would hide the caller's loops.
            if not any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
                for loop in (node for node in nodes if isinstance(node, ast.For)):
                    loop.iter = _hooked(loop.iter, function.name)
    return ast.fix_missing_locations(tree)


def _hooked(items: ast.expr, function: str) -> ast.expr:
    match items:
        case ast.Call(ast.Name("enumerate" | "zip"), [first, *_]) if not isinstance(first, ast.Starred):
            items.args[0] = _hooked(first, function)  # unlike them, their argument may have a length
            return items
    return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), [items, ast.Constant(function)], []), items)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield child
            yield from _own_nodes(child)


def _length(items: object) -> int:
    try:
        return len(items) if isinstance(items, Sized) else 0
    except (TypeError, OverflowError):  # the browser's integers have 32 bits
        return 0
