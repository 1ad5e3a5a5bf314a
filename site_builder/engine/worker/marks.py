"""Compiles a module so that each function says when it first runs.

A function gains one statement, which reads an attribute of the module `__lab__`. The first read is
noted and the rest cost nanoseconds. Unlike a trace function, this works in every thread, leaves
debuggers and coverage alone, and survives compilers such as numba, which read the attribute too.
"""

import ast
from collections.abc import Callable
from types import CodeType, ModuleType

from site_builder.sources.module import Module
from site_builder.sources.syntax import OPTIONS, Names, functions

MARKS = "__lab__"
PREFIX = "ran "  # keeps Python from mangling private names


def compile_marked(module: Module, filename: str) -> CodeType:
    tree = module.parse()
    names = Names(tree, module.package)
    for name, function in functions(tree):
        start = 0 if ast.get_docstring(function) is None else 1
        mark = ast.copy_location(ast.Expr(_mark(name)), function.body[min(start, len(function.body) - 1)])
        function.body.insert(start, ast.fix_missing_locations(mark))
        # A grid is evaluated only to describe its experiment, so no trial depends on the other points.
        for index, call in names.options(function):
            choice = ast.copy_location(ast.IfExp(_mark(name + OPTIONS), call, call.func), call)
            function.decorator_list[index] = ast.fix_missing_locations(choice)
    try:
        return compile(tree, filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise module.syntax_error(error) from None


def marks_for(module: str, note: Callable[[str], None], described: str) -> ModuleType:
    """`note` gets "module:function" for each that runs. `described` is the one whose options are wanted."""
    marks = ModuleType(MARKS)

    def first_read(attribute: str) -> bool:
        if not attribute.startswith(PREFIX):
            raise AttributeError(attribute)
        address = f"{module}:{attribute.removeprefix(PREFIX)}"
        runs = not address.endswith(OPTIONS) or address == described + OPTIONS
        if runs:
            note(address)
        setattr(marks, attribute, runs)
        return runs

    vars(marks)["__getattr__"] = first_read
    return marks


def _mark(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(MARKS, ast.Load()), PREFIX + name, ast.Load())
