"""One module of the project, as it was when first read."""

import ast
import warnings
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source

from site_builder.errors import LabError


@dataclass(frozen=True)
class Module:
    name: str
    path: str  # from the project's root, with forward slashes; a folder for a package with no __init__.py
    source: bytes
    folders: tuple[str, ...] | None = None  # where a package's submodules lie, from the root

    def __reduce__(self) -> tuple[object, ...]:
        return Module, (self.name, self.path, self.source, self.folders)  # without the cached tree

    @property
    def is_package(self) -> bool:
        return self.folders is not None

    @property
    def package(self) -> str:
        """What its relative imports start from."""
        return self.name if self.is_package else self.name.rpartition(".")[0]

    @cached_property
    def text(self) -> str:
        try:
            return decode_source(self.source)
        except (SyntaxError, UnicodeError) as error:
            raise LabError(f"{self.path} cannot be read ({error}). Save it as UTF-8.") from None

    @cached_property
    def tree(self) -> ast.Module:
        """Shared by all readers. To change a tree, `parse` one of your own."""
        return self.parse()

    def parse(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, self.path)
        except (SyntaxError, ValueError) as error:
            raise self.syntax_error(error) from None

    def syntax_error(self, error: SyntaxError | ValueError) -> LabError:
        line, message = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        code = "".join(self.text.splitlines()[line - 1 : line]).strip()
        return LabError(f"{self.path}:{line}: SyntaxError: {message}\n    {code}")
