"""Which methods of a class count for a task that has reached it."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from site_builder.sources.digests import short_hash
from site_builder.sources.fingerprints.current import ALL_METHODS
from site_builder.sources.fingerprints.outline import Outline
from site_builder.sources.fingerprints.pieces import Piece

HARMLESS_BASES = ("object", "ABC", "Generic")


class Class(NamedTuple):
    module: str
    name: str


class Classes:
    """A method counts if its name is mentioned anywhere. In an open class, every method does.

    A class is open if a library may ask it for any method, or if it is in one family with such a class.
    `called_back` are the functions that a library was seen to call, as "module:name".
    """

    def __init__(self, outlines: Mapping[str, Outline], called_back: Collection[str]) -> None:
        self.reached: set[Class] = set()
        self.all_are_open = False
        self._outlines = outlines
        self._called_back = {tuple(each.rpartition(".")[0].split(":")) for each in called_back}

    def signatures(self, mentioned: Collection[str]) -> Iterator[tuple[Class, str, Piece]]:
        """Of the methods that count, each with its class and its name."""
        opened = self._open()
        for each in self.reached:
            for name, signature in self._outlines[each.module].methods[each.name].items():
                if name in mentioned or each in opened:
                    yield each, name, signature

    def functions(self) -> Iterator[tuple[str, str]]:
        """The module and name of every function in the classes reached."""
        for module, name in self.reached:
            bodies = self._outlines[module].bodies
            yield from ((module, function) for function in bodies if function.partition(".")[0] == name)

    def subjects(self, mentioned: Collection[str], modules: Collection[str]) -> Iterator[str]:
        """For `Fingerprints.methods`, which sees a method that is added to a class of these modules."""
        opened, hashes = self._open(), " ".join(sorted(set(map(short_hash, mentioned))))
        for classes, wanted in ((opened, ALL_METHODS), (self.reached - opened, hashes)):
            if names := sorted(f"{module}:{name}" for module, name in classes if module in modules):
                yield f"{' '.join(names)}|{wanted}"

    def _open(self) -> set[Class]:
        if self.all_are_open:
            return self.reached
        return self._with_relatives({each.name for each in self.reached if self._is_open_itself(each)})

    def _is_open_itself(self, each: Class) -> bool:
        parts = self._outlines[each.module]
        known = {*(other.name for other in self.reached), *HARMLESS_BASES}
        has_foreign_base = any(not base or base[-1] not in known for base in parts.bases[each.name])
        return has_foreign_base or each.name in parts.open_classes or each in self._called_back

    def _with_relatives(self, names: set[str]) -> set[Class]:
        """Bases and heirs, however distant. They are matched by name, which errs towards more."""
        families = [
            {name, *(base[-1] for base in self._outlines[module].bases[name] if base)}
            for module, name in self.reached
        ]
        while joining := [each for each in families if each & names and not each <= names]:
            names = names.union(*joining)
        return {each for each in self.reached if each.name in names}
