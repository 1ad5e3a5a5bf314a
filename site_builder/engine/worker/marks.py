"""Compiles a module so that each function says when it first runs.

A function gains one statement, which reads an attribute of the module `__lab__`. The first read is
noted and the rest cost nanoseconds. Unlike a trace function, this works in every thread, leaves
debuggers and coverage alone, and survives compilers such as numba, which read the attribute too.
"""

import ast
import sys
from collections.abc import Callable, Mapping
from types import CodeType, FrameType, ModuleType

from site_builder.sources.module import Module
from site_builder.sources.syntax import callee, functions

MARKS = "__lab__"
PREFIX = "ran "  # keeps Python from mangling private names


def compile_marked(module: Module, filename: str, bare: Mapping[str, int]) -> CodeType:
    """`bare` places decorators that lose their arguments, so that no trial waits for a computed grid."""
    tree = module.parse()
    for name, function in functions(tree):
        start = 0 if ast.get_docstring(function) is None else 1
        read = ast.Expr(ast.Attribute(ast.Name(MARKS, ast.Load()), PREFIX + name, ast.Load()))
        mark = ast.copy_location(read, function.body[min(start, len(function.body) - 1)])
        function.body.insert(start, ast.fix_missing_locations(mark))
        if name in bare:
            function.decorator_list[bare[name]] = callee(function.decorator_list[bare[name]])
    try:
        return compile(tree, filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise module.syntax_error(error) from None


def marks_for(module: str, note: Callable[[str, FrameType | None], None]) -> ModuleType:
    """`note` gets "module:function" for each that runs, and the frame that called it."""
    marks = ModuleType(MARKS)

    def first_read(attribute: str) -> bool:
        if not attribute.startswith(PREFIX):
            raise AttributeError(attribute)
        note(f"{module}:{attribute.removeprefix(PREFIX)}", sys._getframe(1).f_back)
        setattr(marks, attribute, True)
        return True

    vars(marks)["__getattr__"] = first_read
    return marks


def forget_reads(marks: ModuleType) -> None:
    for attribute in [each for each in vars(marks) if each.startswith(PREFIX)]:
        delattr(marks, attribute)
