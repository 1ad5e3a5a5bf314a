"""The present digest of each piece of code that a result can depend on."""

from collections.abc import Iterator

from site_builder.sources.digests import digest
from site_builder.sources.outline import NO_EFFECT, Outline, Piece, outline
from site_builder.sources.snapshot import Snapshot

KINDS = ("body", "name", "names", "effects", "code", "text")


class Fingerprints:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._outlines: dict[str, Outline | None] = {}

    def outline(self, name: str) -> Outline | None:
        if name not in self._outlines:
            module = self.snapshot.module(name)
            self._outlines[name] = outline(module) if module else None
        return self._outlines[name]

    def get(self, kind: str, subject: str) -> str | None:
        """None if it is not there. A subject is a module, or "module:name" for a body or a name."""
        name, _, member = subject.partition(":")
        module, parts = self.snapshot.module(name), self.outline(name)
        if module is None or parts is None:
            return None
        if kind in ("body", "name"):
            piece = (parts.bodies if kind == "body" else parts.definitions).get(member)
            return piece.digest if piece else None
        if kind == "names":
            return digest([(member, piece.digest) for member, piece in parts.definitions.items()])
        if kind == "effects":
            return self._effects(name, parts)
        return parts.digest if kind == "code" else digest(module.source.replace(b"\r\n", b"\n"))

    def modules_in(self, dotted: str) -> Iterator[str]:
        """The project's modules that importing this name runs, outermost first."""
        parts = dotted.split(".")
        prefixes = (".".join(parts[: length + 1]) for length in range(len(parts)))
        return filter(self.snapshot.module, prefixes)

    def _effects(self, name: str, parts: Outline) -> str:
        """Its own effects, where those of other modules come in, and the libraries that they import."""
        order: list[str] = []
        libraries: set[str] = set()
        seen = {name}

        def visit(module: str, effects: list[Piece | str]) -> None:
            for effect in effects:
                if isinstance(effect, Piece):
                    if module == name or module not in order:
                        order.append(effect.digest if module == name else module)
                    continue
                if not self.snapshot.module(top := effect.partition(".")[0]) and top not in NO_EFFECT:
                    libraries.add(top)
                for inner in self.modules_in(effect):
                    if inner not in seen and (found := self.outline(inner)):
                        seen.add(inner)
                        visit(inner, found.effects)

        visit(name, parts.effects)
        return digest([order, sorted(libraries)])
