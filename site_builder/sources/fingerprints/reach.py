"""From the functions that ran to all the code that they can have depended on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from site_builder.sources.fingerprints.current import Fingerprints
from site_builder.sources.fingerprints.outline import Outline, Piece, outline
from site_builder.sources.module import Module
from site_builder.sources.syntax import OPTIONS, Chain

# Code that mentions one of these can get at any name of any module.
REFLECTION = {"eval", "exec", "globals", "__import__"}
REFLECTIVE_ATTRIBUTES = {"__globals__", "f_globals", "f_locals", "getmodule"}
OWN_NAMES = {("locals",), ("vars",), ("dir",)}  # outside a function, these give the whole module
DOCSTRINGS = {"__doc__", "getdoc"}


@dataclass(frozen=True)
class Usage:
    """What a worker saw of the project's code during one task."""

    modules: tuple[str, ...]  # imported or looked for, in order
    ran: frozenset[str] = frozenset()  # functions, as "module:name"
    fetched: frozenset[str] = frozenset()  # dotted names got by their text; "*" for any
    scripts: tuple[str, ...] = ()  # code of no module, such as a notebook's cells
    unseen: bool = False  # a child process may have run anything


@dataclass(frozen=True)
class Reach:
    code: frozenset[tuple[str, str]]  # each piece's kind and subject, as Fingerprints takes them
    strings: frozenset[str]  # the literals in that code
    imports: frozenset[str]  # the dotted names of libraries that it mentions
    attributes: frozenset[str]


def reach(usage: Usage, fingerprints: Fingerprints) -> Reach:
    walk = _Walk(fingerprints, usage)
    walk.run()
    return Reach(
        frozenset(walk.code), frozenset(walk.strings), frozenset(walk.libraries), frozenset(walk.attributes)
    )


class _Walk:
    def __init__(self, fingerprints: Fingerprints, usage: Usage) -> None:
        self.fingerprints, self.usage = fingerprints, usage
        self.outlines: dict[str, Outline] = {}
        self.code: set[tuple[str, str]] = set()
        self.strings: set[str] = set()
        self.attributes: set[str] = set()
        self.libraries: set[str] = set()
        self.seen: set[tuple[str, Piece | Chain]] = set()
        self.todo: list[tuple[str, Piece | Chain]] = []

    def run(self) -> None:
        lab = self.fingerprints.snapshot.lab_modules() if self.usage.unseen else []
        for name in (*self.usage.modules, *lab):
            self.load(name)
        for index, script in enumerate(self.usage.scripts):
            name = f"cell {index}"
            self.outlines[name] = outline(Module(name, name, script.encode()))
            self.add(name, self.pieces(name))
        for function in self.usage.ran:
            module, _, name = function.partition(":")
            self.code.add(("body", function))
            owner = name.removesuffix(OPTIONS).partition(".")[0]
            self.add(module, [self.outlines[module].bodies[name], (owner,)])
        for dotted in self.usage.fetched:
            if dotted == "*":
                self.reflect()
            else:
                self.start_from_import(tuple(dotted.split(".")))
        while self.todo:
            module, item = self.todo.pop()
            if isinstance(item, Piece):
                self.read(module, item)
            else:
                self.look_up(module, item)

    def add(self, module: str, items: Iterable[Piece | Chain]) -> None:
        new = {(module, item) for item in items} - self.seen
        self.seen |= new
        self.todo += new

    def pieces(self, module: str) -> list[Piece]:
        parts = self.outlines[module]
        effects = [effect for effect in parts.effects if isinstance(effect, Piece)]
        return [*parts.bodies.values(), *parts.definitions.values(), *effects]

    def load(self, module: str) -> None:
        if ("effects", module) in self.code:
            return
        self.code.add(("effects", module))
        if found := self.fingerprints.snapshot.module(module):
            parts = self.outlines[module] = self.fingerprints.outline(found)
            effects = [effect for effect in parts.effects if isinstance(effect, Piece)]
            self.add(module, effects)
            if any(OWN_NAMES & effect.names for effect in effects):
                self.add(module, [()])
            if self.usage.unseen:
                self.code.add(("code", module))
                imports = frozenset(effect for effect in parts.effects if isinstance(effect, str))
                self.add(module, [*self.pieces(module), Piece("", imports=imports)])

    def read(self, module: str, piece: Piece) -> None:
        self.strings |= piece.strings
        self.attributes |= piece.attributes
        self.add(module, piece.names)
        # Strings name globals too: in a quoted annotation, a formula, a data frame's query.
        words = {word for string in piece.strings for word in re.findall(r"\w+", string)}
        parts = self.outlines[module]
        self.add(
            module,
            [(word,) for word in words if word in parts.definitions and not self.is_module(parts, word)],
        )
        for dotted in piece.imports | _scripts(piece) if self.usage.unseen else ():
            self.libraries.add(dotted)
            for inner in self.fingerprints.modules_in(dotted):
                self.load(inner.name)
        for name in piece.far_names:
            self.start_from_import(name)
        if piece.attributes & REFLECTIVE_ATTRIBUTES or any(name[0] in REFLECTION for name in piece.names):
            self.reflect()
        if piece.attributes & DOCSTRINGS or any(name[0] in DOCSTRINGS for name in piece.names):
            self.code.update(("text", name) for name in self.usage.modules)

    def is_module(self, parts: Outline, name: str) -> bool:
        return any(".".join(target) in self.outlines for target in parts.imports.get(name, ()))

    def reflect(self) -> None:
        for module in self.outlines:
            self.add(module, [()])

    def start_from_import(self, name: Chain) -> None:
        if name[0] in self.outlines:
            self.add(name[0], [name[1:]])
        elif name[:2] == ("sys", "modules"):
            self.reflect()
        else:
            self.libraries.add(".".join(name))

    def look_up(self, module: str, name: Chain) -> None:
        """Follows a dotted name from a module. With no name left, the module itself is in hand."""
        parts = self.outlines[module]
        if not name or name[0] == "__dict__":
            self.note("names", module)
            self.add(module, [(member,) for member in {*parts.definitions, *parts.imports} - {"*"}])
            inner = [other for other in self.outlines if other.rpartition(".")[0] == module]
            for other in [*inner, *(".".join(star[:-1]) for star in parts.imports.get("*", ()))]:
                self.start_from_import(tuple(other.split(".")))
            return
        first, rest = name[0], name[1:]
        self.note("name", f"{module}:{first}")
        if first in parts.definitions:
            self.add(module, [parts.definitions[first]])
        if f"{module}.{first}" in self.outlines:
            self.add(f"{module}.{first}", [rest])
        for target in parts.imports.get(first, ()):
            self.start_from_import(target + rest if len(rest) < 16 else target)
        for star in parts.imports.get("*", ()):
            self.start_from_import(star[:-1] + name)
            self.start_from_import((*star[:-1], "__all__"))
        if module.startswith("cell "):  # a notebook's cells share their names
            for other in self.outlines:
                self.add(other, [name] if other.startswith("cell ") else [])

    def note(self, kind: str, subject: str) -> None:
        if not subject.startswith("cell "):
            self.code.add((kind, subject))


def _scripts(piece: Piece) -> set[str]:
    """The modules that its commands may run, as in `python train.py` or `python -m tools.train`."""
    words = {word.removeprefix("./") for string in piece.strings for word in string.split()}
    named = (word for word in words if word.endswith(".py") or "-m" in words)
    dotted = (word.removesuffix(".py").replace("/", ".") for word in named)
    return {name for name in dotted if all(map(str.isidentifier, name.split(".")))}
