"""Gives the digest that format 1 would give a piece of today's code. Frozen."""

from site_builder.sources.digests import digest
from site_builder.sources.fingerprints.format1.cutting import NO_EFFECT, Format1Digests, cut
from site_builder.sources.memo import Memo
from site_builder.sources.module import Module
from site_builder.sources.snapshot import Snapshot


class Format1Fingerprints:
    """Checks old traces, and makes no new ones. Its digests vary with Python's version."""

    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.snapshot, self._memo = snapshot, memo
        self._digests: dict[str, Format1Digests] = {}

    def get(self, kind: str, subject: str) -> str | None:
        """None if it is not there. A subject is a module, or "module:name" for a body or a name."""
        name, _, member = subject.partition(":")
        if (module := self.snapshot.module(name)) is None:
            return None
        digests = self._digests_of(module)
        match kind:
            case "body":
                return digests["body"].get(member)
            case "name":
                return digests["name"].get(member)
            case "names":
                return digest(list(digests["name"].items()))
            case "effects":
                return self._effects(module)
            case "code":
                return digests["code"]
            case "text":
                return digest(module.source.replace(b"\r\n", b"\n"))
        return None

    def _digests_of(self, module: Module) -> Format1Digests:
        if module.name not in self._digests:
            inputs = [module.package, digest(module.source)]
            self._digests[module.name] = self._memo.get(
                f"format 1 {module.name}", inputs, lambda: cut(module)
            )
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
                parts = effect.split(".")
                if not self.snapshot.module(parts[0]) and parts[0] not in NO_EFFECT:
                    libraries.add(parts[0])
                for length in range(len(parts)):
                    inner = self.snapshot.module(".".join(parts[: length + 1]))
                    if inner and inner.name not in seen:
                        seen.add(inner.name)
                        visit(inner)

        visit(start)
        return digest([order, sorted(libraries)])
