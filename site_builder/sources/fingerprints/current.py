"""The present digest of each piece of code that a result can depend on."""

from collections.abc import Iterator
from typing import TypedDict

from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.outline import NO_EFFECT, Outline, outline
from site_builder.sources.memo import Memo
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot

KINDS = ("body", "name", "names", "effects", "code", "text")


class Digests(TypedDict):
    """As much of an outline as it takes to check a result."""

    code: str
    body: dict[str, str]
    name: dict[str, str]
    effects: list[tuple[bool, str]]  # whether it is an import, and the name imported or else its digest


class Fingerprints:
    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.snapshot, self._memo = snapshot, memo
        self._outlines: dict[str, Outline] = {}
        self._digests: dict[str, Digests] = {}

    def outline(self, module: Module) -> Outline:
        if module.name not in self._outlines:
            self._outlines[module.name] = outline(module)
        return self._outlines[module.name]

    def get(self, kind: str, subject: str) -> str | None:
        """None if it is not there. A subject is a module, or "module:name" for a body or a name."""
        name, _, member = subject.partition(":")
        if (module := self.snapshot.module(name)) is None:
            return None
        digests = self._digests_of(module)
        if kind in ("body", "name"):
            return (digests["body"] if kind == "body" else digests["name"]).get(member)
        if kind == "names":
            return digest(list(digests["name"].items()))
        if kind == "effects":
            return self._effects(module)
        return digests["code"] if kind == "code" else digest(module.source.replace(b"\r\n", b"\n"))

    def modules_in(self, dotted: str) -> Iterator[Module]:
        """The project's modules that importing this name runs, outermost first."""
        parts = dotted.split(".")
        prefixes = (".".join(parts[: length + 1]) for length in range(len(parts)))
        return filter(None, map(self.snapshot.module, prefixes))

    def _digests_of(self, module: Module) -> Digests:
        def compute() -> Digests:
            parts = self.outline(module)
            return {
                "code": parts.digest,
                "body": {name: piece.digest for name, piece in parts.bodies.items()},
                "name": {name: piece.digest for name, piece in parts.definitions.items()},
                "effects": [(True, e) if isinstance(e, str) else (False, e.digest) for e in parts.effects],
            }

        if module.name not in self._digests:
            inputs = [module.package, digest(module.source)]
            self._digests[module.name] = self._memo.get(f"module {module.name}", inputs, compute)
        return self._digests[module.name]

    def _effects(self, start: Module) -> str:
        """Its own effects, where those of other modules come in, and the libraries that they import."""
        order: list[str] = []
        libraries: set[str] = set()
        seen = {start.name}

        def visit(module: Module) -> None:
            for is_import, effect in self._digests_of(module)["effects"]:
                if not is_import:
                    if module is start or module.name not in order:
                        order.append(effect if module is start else module.name)
                    continue
                if not self.snapshot.module(top := effect.partition(".")[0]) and top not in NO_EFFECT:
                    libraries.add(top)
                for inner in self.modules_in(effect):
                    if inner.name not in seen:
                        seen.add(inner.name)
                        visit(inner)

        visit(start)
        return digest([order, sorted(libraries)])
