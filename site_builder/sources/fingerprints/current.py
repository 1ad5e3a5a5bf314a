"""The present digest of each piece of code that a result can depend on."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from site_builder.sources.digests import digest, short_hash
from site_builder.sources.fingerprints.outline import NO_EFFECT, Imported, Outline, outline
from site_builder.sources.fingerprints.pieces import Piece
from site_builder.sources.memo import Memo
from site_builder.sources.module import Module
from site_builder.sources.origins import Origins
from site_builder.sources.snapshot import Snapshot

EFFECT, USED_IMPORT, UNUSED_IMPORT = "effect", "used import", "unused import"
PLACE = "place"  # a statement that only counts by its place in the order, such as `import *`
ALL_METHODS = "*"


class Digests(TypedDict):
    """As much of an outline as it takes to check a result. It is kept between builds."""

    code: str
    annotations: str
    body: dict[str, str]
    name: dict[str, str]
    methods: dict[str, dict[str, str]]
    effects: list[tuple[str, str]]  # each sort, with a digest or the name of the module imported
    deferred: dict[str, int]


class Fingerprints:
    """Each method gives None for code that is not there. A subject is a module, or "module:name"."""

    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.snapshot, self.origins, self._memo = snapshot, Origins(snapshot, memo), memo
        self._outlines: dict[str, Outline] = {}
        self._digests: dict[str, Digests] = {}

    def body(self, subject: str) -> str | None:
        module, _, function = subject.partition(":")
        return (digests := self._of(module)) and digests["body"].get(function)

    def name(self, subject: str) -> str | None:
        """A top-level name, or the signature of a method, as "Class.method"."""
        module, _, name = subject.partition(":")
        if not (digests := self._of(module)):
            return None
        owner, _, method = name.partition(".")
        return digests["methods"].get(owner, {}).get(method) if method else digests["name"].get(name)

    def names(self, module: str) -> str | None:
        """Which top-level names it has, in which order, and what each is."""
        return (digests := self._of(module)) and digest(list(digests["name"].items()))

    def classes(self, module: str) -> str | None:
        return (digests := self._of(module)) and digest(list(digests["methods"]))

    def methods(self, subject: str) -> str | None:
        """Which of some names are methods of some classes. The subject is "CLASSES|HASHED NAMES"."""
        classes, _, wanted = subject.partition("|")
        hashes, found = set(wanted.split()), []
        for each in classes.split():
            module, _, name = each.partition(":")
            digests = self._of(module)
            methods = sorted(digests["methods"].get(name, ())) if digests else []
            found.append(
                [method for method in methods if wanted == ALL_METHODS or short_hash(method) in hashes]
            )
        return digest(found)

    def annotations(self, module: str) -> str | None:
        return (digests := self._of(module)) and digests["annotations"]

    def code(self, module: str) -> str | None:
        """All of it but comments, docstrings, layout and its experiments' options."""
        return (digests := self._of(module)) and digest([digests["code"], digests["annotations"]])

    def code_and_options(self, module: str) -> str | None:
        return (digests := self._of(module)) and digest([self.code(module), digests["body"]])

    def text(self, module: str) -> str | None:
        found = self.snapshot.module(module)
        return digest(found.source.replace(b"\r\n", b"\n")) if found else None

    def effects(self, module: str) -> str | None:
        """Its own effects, where those of other modules come in, and the libraries imported for effect.

        Where a library is imported after an effect, such as setting a variable, all libraries count.
        """
        if not self._of(module):
            return None
        order: list[str] = []
        libraries: list[str] = []
        for_effect: set[str] = set()
        has_effects = order_matters = False
        for owner, sort, subject in self._import_in_order(module, {module}):
            if sort in (EFFECT, PLACE):
                has_effects |= sort == EFFECT
                if owner == module or owner not in order:
                    order.append(subject if owner == module else owner)
            elif (package := subject.partition(".")[0]) not in NO_EFFECT and not self._of(package):
                libraries.append(f"{package} after {len(order)}")
                for_effect.update([subject] if sort == UNUSED_IMPORT else [])
                order_matters |= has_effects
        return digest([order, sorted(for_effect), sorted(set(libraries)) if order_matters else []])

    def deferred(self, module: str) -> dict[str, int]:
        """Its experiments whose options are evaluated only on request, with the decorator's position."""
        digests = self._of(module)
        return digests["deferred"] if digests else {}

    def outline(self, module: Module) -> Outline:
        if module.name not in self._outlines:
            self._outlines[module.name] = outline(module, self.origins.roles(module))
        return self._outlines[module.name]

    def modules_in(self, dotted: str) -> Iterable[Module]:
        """The project's modules that importing this name runs, outermost first."""
        parts = dotted.split(".")
        prefixes = (".".join(parts[: length + 1]) for length in range(len(parts)))
        return filter(None, map(self.snapshot.module, prefixes))

    def _import_in_order(self, module: str, seen: set[str]) -> Iterator[tuple[str, str, str]]:
        """Each effect and import as Python would meet it, with the module that it stands in."""
        digests = self._of(module)
        for sort, subject in digests["effects"] if digests else ():
            yield module, sort, subject
            for inner in self.modules_in(subject) if sort in (USED_IMPORT, UNUSED_IMPORT) else ():
                if inner.name not in seen:
                    seen.add(inner.name)
                    yield from self._import_in_order(inner.name, seen)

    def _of(self, name: str) -> Digests | None:
        if name not in self._digests:
            if (module := self.snapshot.module(name)) is None:
                return None
            inputs = [module.package, digest(module.source), self.origins.roles(module)]
            self._digests[name] = self._memo.get(
                f"module {name}", inputs, lambda: _digests(self.outline(module))
            )
        return self._digests[name]


def _digests(parts: Outline) -> Digests:
    return {
        "code": parts.digest,
        "annotations": parts.annotations.digest,
        "body": {name: piece.digest for name, piece in parts.bodies.items()},
        "name": {name: piece.digest for name, piece in parts.definitions.items()},
        "methods": {
            owner: {name: piece.digest for name, piece in methods.items()}
            for owner, methods in parts.methods.items()
        },
        "effects": [_effect(each) for each in parts.effects if not getattr(each, "is_lazy", False)],
        "deferred": parts.deferred,
    }


def _effect(effect: Piece | Imported) -> tuple[str, str]:
    if isinstance(effect, Imported):
        return USED_IMPORT if effect.is_used else UNUSED_IMPORT, effect.module
    return EFFECT if effect.names else PLACE, effect.digest
