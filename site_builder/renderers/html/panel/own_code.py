"""The part of this package that runs in a reader's browser: `browser.trials` and all that it imports."""

import ast
from collections.abc import Iterator
from pathlib import Path

HOME = Path(__file__).parents[4]  # the folder that holds this package
ENTRY = "site_builder.browser.trials"
BUILD_ONLY = "site_builder.hosts"  # the facade turns to it only when nothing else runs the lab


def own_code() -> dict[str, str]:
    """The text of each file, by its path from HOME."""
    texts: dict[str, str] = {}
    wanted = [ENTRY]
    while wanted:
        module = wanted.pop()
        path = _path(module)
        if path and path not in texts and not module.startswith(BUILD_ONLY):
            texts[path] = (HOME / path).read_text("utf-8")
            package = module.rpartition(".")[0]
            wanted += [package, *_imported(ast.parse(texts[path]))]
    return texts


def _path(module: str) -> str | None:
    """The file of a module of this package. None for any other name."""
    stem = module.replace(".", "/")
    candidates = (f"{stem}.py", f"{stem}/__init__.py") if stem.startswith("site_builder") else ()
    return next((path for path in candidates if (HOME / path).is_file()), None)


def _imported(node: ast.AST) -> Iterator[str]:
    """The dotted names that `from` statements import, but for those that only a type checker runs."""
    match node:
        case ast.ImportFrom(str(module), names):
            yield module
            yield from (f"{module}.{each.name}" for each in names)
        case ast.If(ast.Name("TYPE_CHECKING")):
            return
    for child in ast.iter_child_nodes(node):
        yield from _imported(child)
