"""From the functions that ran to all the code that they can have depended on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from site_builder.sources.fingerprints.classes import Class, Classes
from site_builder.sources.fingerprints.current import Fingerprints
from site_builder.sources.fingerprints.outline import Outline, outline
from site_builder.sources.fingerprints.pieces import Piece
from site_builder.sources.module import Module
from site_builder.sources.syntax import OPTIONS, Chain

# Code that mentions one of these can get at any name of any module.
REFLECTION = {"eval", "exec", "globals", "__import__"}
REFLECTIVE_ATTRIBUTES = {"__globals__", "f_globals", "f_locals", "getmodule"}
OWN_NAMES = {("locals",), ("vars",), ("dir",)}  # outside a function, these give the whole module
# And one of these can get at any method, at docstrings, or at annotations.
MEMBERS = {"dir", "vars", "__dict__", "getmembers", "methodcaller", "attrgetter", "__getattribute__"}
DOCSTRINGS = {"__doc__", "getdoc"}
ANNOTATIONS = {"__annotations__", "__annotate__", "get_type_hints", "get_annotations"}
CELL = "cell "  # starts the name of a notebook's cell, which stands in for a module
LONGEST_NAME = 16  # parts: imports that form a cycle would else lengthen a name for ever


@dataclass(frozen=True)
class Usage:
    """What a worker saw of the project's code during one task."""

    modules: tuple[str, ...]  # imported or looked for, in order
    ran: frozenset[str] = frozenset()  # functions, as "module:name"
    fetched: frozenset[str] = frozenset()  # dotted names got by their text; "*" for any
    scripts: tuple[str, ...] = ()  # code of no module, such as a notebook's cells
    called_back: frozenset[str] = frozenset()  # the functions in `ran` that a library called
    whole: frozenset[str] = frozenset()  # modules of which anything may have run, as in a child process
    ran_on_import: frozenset[str] = frozenset()  # these count only if their names are reached
    annotated: frozenset[str] = frozenset()  # modules whose annotations a library read
    foresee: bool = False  # take each function that is reached to run


@dataclass(frozen=True)
class Reach:
    code: frozenset[tuple[str, str]]  # for each piece, the method of `Fingerprints` and its subject
    strings: frozenset[str]  # the literals in that code
    libraries: frozenset[str]  # the dotted names outside the project that it mentions
    attributes: frozenset[str]
    fields: frozenset[str]  # the annotated names of its classes
    globals: frozenset[str]  # the top-level names that it mentions, as "module:name"


def reach(usage: Usage, fingerprints: Fingerprints) -> Reach:
    walk = _Walk(fingerprints, usage)
    walk.run()
    names = (subject for kind, subject in walk.code if kind == "name")
    return Reach(
        code=frozenset(walk.code),
        strings=frozenset(walk.strings),
        libraries=frozenset(walk.libraries),
        attributes=frozenset(walk.attributes),
        fields=frozenset(walk.fields),
        globals=frozenset(name for name in names if "." not in name.partition(":")[2]),
    )


class _Walk:
    """Follows names from piece to piece until nothing new turns up."""

    def __init__(self, fingerprints: Fingerprints, usage: Usage) -> None:
        self.fingerprints, self.usage = fingerprints, usage
        self.outlines: dict[str, Outline] = {}
        self.code: set[tuple[str, str]] = set()
        self.strings: set[str] = set()
        self.words: set[str] = set()  # in those strings
        self.attributes: set[str] = set()
        self.fields: set[str] = set()
        self.libraries: set[str] = set()
        self.classes = Classes(self.outlines, usage.called_back)
        self.classes.all_are_open = usage.foresee
        self.ran_on_import: dict[str, list[str]] = {}  # by the top-level name that leads to them
        for module, name in (function.split(":") for function in usage.ran_on_import):
            self.ran_on_import.setdefault(f"{module}:{name.partition('.')[0]}", []).append(name)
        self.seen: set[tuple[str, Piece | Chain]] = set()
        self.todo: list[tuple[str, Piece | Chain]] = []

    def run(self) -> None:
        for name in (*self.usage.modules, *sorted(self.usage.whole)):
            self.load(name)
        for index, script in enumerate(self.usage.scripts):
            name = f"{CELL}{index}"
            self.outlines[name] = outline(Module(name, name, script.encode()), {})
            self.add_all(name)
        for function in self.usage.ran:
            self.add_function(*function.split(":"))
        for owner in list(self.ran_on_import):
            module, _, name = owner.partition(":")
            is_reached_by_name = name in self.outlines[module].definitions and not name.startswith("__")
            if not is_reached_by_name:
                self.add(module, [(name,)])
        for module in self.usage.annotated & self.outlines.keys():
            self.add_annotations(module)
        for dotted in self.usage.fetched:
            if dotted == "*":
                self.reflect()
            else:
                self.start_from_import(tuple(dotted.split(".")))
        self.follow()
        modules = [name for name in self.outlines if not name.startswith(CELL)]
        for subject in self.classes.subjects(self.attributes | self.words, modules):
            self.note("methods", subject)

    def follow(self) -> None:
        while self.todo:
            while self.todo:
                module, item = self.todo.pop()
                if isinstance(item, Piece):
                    self.read(module, item)
                else:
                    self.look_up(module, item)
            self.add_methods()
            self.add_subclasses()

    def add(self, module: str, items: Iterable[Piece | Chain]) -> None:
        new = {(module, item) for item in items} - self.seen
        self.seen |= new
        self.todo += new

    def note(self, kind: str, subject: str) -> None:
        if not subject.startswith(CELL):
            self.code.add((kind, subject))

    def load(self, module: str) -> None:
        """Importing a module runs its effects."""
        if ("effects", module) in self.code:
            return
        self.note("effects", module)
        if not (found := self.fingerprints.snapshot.module(module)):
            return
        parts = self.outlines[module] = self.fingerprints.outline(found)
        self.add(module, parts.statements)
        if any(OWN_NAMES & each.names for each in parts.statements):
            self.add(module, [()])
        if self.usage.foresee:
            self.load_imports(parts.imported_modules)
            self.add_bodies_of_effects(module)
        if module in self.usage.whole:
            self.note("code", module)
            self.add_all(module)
            self.note_missing(parts.imported_modules)
            pieces = [*parts.bodies.values(), *parts.statements]
            self.note_missing(dotted for piece in pieces for dotted in piece.imports)

    def note_missing(self, imports: Iterable[str]) -> None:
        """For code that ran unseen: a module that it failed to import may be added."""
        for dotted in imports:
            parts, found = dotted.split("."), len(list(self.fingerprints.modules_in(dotted)))
            if found < len(parts):
                self.note("effects", ".".join(parts[: found + 1]))

    def load_imports(self, imports: Iterable[str]) -> None:
        for dotted in imports:
            for inner in self.fingerprints.modules_in(dotted):
                self.load(inner.name)

    def add_bodies_of_effects(self, module: str) -> None:
        """A function that is defined by an effect, as a decorated one is, may be in any registry."""
        parts = self.outlines[module]
        for function in parts.bodies:
            if OPTIONS not in function and function.partition(".")[0] not in parts.definitions:
                self.add_function(module, function)

    def add_all(self, module: str) -> None:
        parts = self.outlines[module]
        bodies = [piece for name, piece in parts.bodies.items() if OPTIONS not in name]
        signatures = [piece for methods in parts.methods.values() for piece in methods.values()]
        self.add(module, [*bodies, *parts.definitions.values(), *parts.statements, *signatures])

    def add_function(self, module: str, name: str) -> None:
        self.note("body", f"{module}:{name}")
        owner, _, method = name.partition(OPTIONS)[0].partition(".")
        self.attributes.update([method] if method else [])
        if parts := self.outlines.get(module):
            self.add(module, [(owner,), *([parts.bodies[name]] if name in parts.bodies else [])])

    def read(self, module: str, piece: Piece) -> None:
        """Takes in all that one piece mentions."""
        self.strings |= piece.strings
        self.attributes |= piece.attributes
        self.fields |= piece.fields
        self.add(module, piece.names)
        self.read_strings(module, piece)
        if self.usage.foresee:
            self.load_imports(piece.imports)
        for name in piece.far_names:
            self.start_from_import(name)
        mentions = piece.attributes | {name[0] for name in piece.names}
        self.classes.all_are_open |= piece.picks_attributes or bool(mentions & MEMBERS)
        if piece.attributes & REFLECTIVE_ATTRIBUTES or any(name[0] in REFLECTION for name in piece.names):
            self.reflect()
        for each in list(self.outlines):
            if mentions & DOCSTRINGS:
                self.note("text", each)
            if mentions & ANNOTATIONS:
                self.add_annotations(each)

    def add_annotations(self, module: str) -> None:
        self.note("annotations", module)
        self.add(module, [self.outlines[module].annotations])

    def read_strings(self, module: str, piece: Piece) -> None:
        """Strings name globals too: in a quoted annotation, a formula, a data frame's query."""
        words = {word for string in piece.strings for word in re.findall(r"\w+", string)}
        self.words |= words
        parts = self.outlines[module]
        names = (word for word in words if word in parts.definitions)
        self.add(module, [(name,) for name in names if not self.is_module(parts, name)])

    def is_module(self, parts: Outline, name: str) -> bool:
        return any(".".join(target) in self.outlines for target in parts.imports.get(name, ()))

    def reflect(self) -> None:
        self.classes.all_are_open = True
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
            self.take_module(module)
            return
        first, rest = name[0], name[1:]
        self.note("name", f"{module}:{first}")
        if first in parts.definitions:
            self.add(module, [parts.definitions[first]])
        if first in parts.methods:
            self.classes.reached.add(Class(module, first))
        if self.usage.foresee and first in parts.bodies:
            self.add_function(module, first)
        for function in self.ran_on_import.pop(f"{module}:{first}", ()):
            self.add_function(module, function)
        if f"{module}.{first}" in self.outlines:
            self.add(f"{module}.{first}", [rest])
        for target in parts.imports.get(first, ()):
            self.start_from_import(target + rest if len(rest) < LONGEST_NAME else target)
        for star in parts.imports.get("*", ()):
            self.start_from_import(star[:-1] + name)
            self.start_from_import((*star[:-1], "__all__"))
        if module.startswith(CELL):  # a notebook's cells share their names
            for other in (each for each in self.outlines if each.startswith(CELL)):
                self.add(other, [name])

    def take_module(self, module: str) -> None:
        parts = self.outlines[module]
        self.note("names", module)
        self.add(module, [(member,) for member in {*parts.definitions, *parts.imports} - {"*"}])
        inner = [other for other in self.outlines if other.rpartition(".")[0] == module]
        starred = [".".join(star[:-1]) for star in parts.imports.get("*", ())]
        for other in (*inner, *starred):
            self.start_from_import(tuple(other.split(".")))

    def add_methods(self) -> None:
        for owner, name, signature in self.classes.signatures(self.attributes | self.words):
            self.note("name", f"{owner.module}:{owner.name}.{name}")
            self.add(owner.module, [signature])
        if self.usage.foresee:
            for module, function in self.classes.functions():
                self.add_function(module, function)

    def add_subclasses(self) -> None:
        """Where the project keeps or asks for a list of subclasses, every class counts."""
        has_hooks = any(each.has_class_hooks for each in self.outlines.values())
        if has_hooks or "__subclasses__" in self.attributes:
            for module, parts in list(self.outlines.items()):
                self.note("classes", module)
                self.add(module, [(name,) for name in parts.methods])
