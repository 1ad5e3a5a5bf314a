"""Finds the keys of `labels`, `formats` and `colors` that nothing on a whole site uses.

Pages share these dicts, so a key that one table does not need is no fault.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from site_builder.errors import LabError, suggest
from site_builder.templating.ids import Place

OPTIONS = ("labels", "formats", "colors")

Key = tuple[str, Hashable]  # an option, and a key of its dict


@dataclass
class OptionKeys:
    """What one page gave, and what its tables, figures and panels looked up."""

    given: dict[Key, Place] = field(default_factory=dict)
    wanted: set[Key] = field(default_factory=set)

    def watch(self, option: str, items: Mapping[Any, Any], place: Place | None = None) -> Mapping[Any, Any]:
        """The same items, in a mapping that notes what is looked up. With a place, they count as given."""
        if place:
            for key in items:
                self.given.setdefault((option, key), place)
        return _Watched(option, items, self.wanted)


class _Watched(Mapping[Any, Any]):
    def __init__(self, option: str, items: Mapping[Any, Any], wanted: set[Key]) -> None:
        self._option, self._items, self._wanted = option, items, wanted

    def __getitem__(self, key: Any) -> Any:
        self._wanted.add((self._option, key))
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


def unused_keys(pages: Iterable[OptionKeys], site_colors: Iterable[str]) -> list[LabError]:
    given: dict[Key, tuple[str, int | None]] = {("colors", key): ("mkdocs.yml", None) for key in site_colors}
    wanted: set[Key] = set()
    for page in pages:
        given = {**page.given, **given}
        wanted |= page.wanted
    texts = {(option, str(key)) for option, key in wanted}
    faults = []
    for (option, key), place in given.items():
        if (option, key) not in wanted and (option, str(key)) not in texts:
            near = suggest(str(key), (text for kind, text in texts if kind == option))
            message = f"No table, figure or panel of the site uses the key {key!r} of {option}."
            faults.append(LabError(f"{message}{near} Mend or remove it.", *place))
    return sorted(faults, key=lambda fault: (fault.file or "", fault.line or 0))
