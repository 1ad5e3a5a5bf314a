"""Rows in groups: a family for each series in each facet, and in that a sample for each point."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from site_builder.content.charts.rulers import Ruler, ruler
from site_builder.content.rows import Rows, within
from site_builder.content.tables import cells
from site_builder.content.tables.cells import PrintedSheet, Text
from site_builder.content.tables.sheets import Cell, Column, Sheet, summary
from site_builder.content.wording import Wording, is_short
from site_builder.data.kinds import Category, identity, missing, order
from site_builder.data.rows import Row, distinct, grouped
from site_builder.data.statistics import Uncertainty

MOST_POINTS = 100_000
MOST_SERIES = 100
MOST_FACETS = 36

Values = tuple[Any, ...]  # of several columns, in one row


class Roles(NamedTuple):
    """The part that each column plays in a figure."""

    x: str
    metrics: list[str]
    color: list[str]  # their values name the series, or the rows of a heat map
    facet: list[str]
    over: list[str]  # the parameters that only repeat a trial


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows behind one point, and each metric's mean over them."""

    x: Any
    rows: Sequence[Row]
    cells: dict[str, Cell]


class Family(NamedTuple):
    facet: Values
    color: Values
    samples: list[Sample]


@dataclass(frozen=True)
class Grouping:
    roles: Roles
    deciding: list[str]  # the parameters behind an x that is a metric
    x_ruler: Ruler | None  # None where x holds names
    families: list[Family]
    words: Wording
    uncertainty: Uncertainty | None  # what the spreads are, if they are shown

    @cached_property
    def samples(self) -> list[Sample]:
        return [sample for family in self.families for sample in family.samples]

    @cached_property
    def sheet(self) -> Sheet:
        """The figure's data as a table: a row for each sample, which ends with its x and its metrics."""
        roles = self.roles
        keys = [name for name in dict.fromkeys(roles.facet + roles.color + self.deciding) if name != roles.x]
        columns = [Column(name, is_key=True) for name in keys]
        columns += [Column(roles.x, self._is_x_a_key), *map(Column, roles.metrics)]
        rows = [
            [*(Cell(sample.rows[0].get(name)) for name in keys), Cell(sample.x), *sample.cells.values()]
            for sample in self.samples
        ]
        return Sheet(columns, rows, self.uncertainty or Uncertainty())

    @cached_property
    def printed(self) -> PrintedSheet:
        """That table as text. Whatever shows a value takes its digits from here."""
        return cells.printed(self.sheet, self.words)

    @cached_property
    def x_names(self) -> dict[Hashable, str]:
        """Each value of x in order, as its `identity`, with its text."""
        texts = {identity(sample.x): self.x_text(sample) for sample in self.samples}
        values = in_order(sample.x for sample in self.samples)
        if self.x_ruler:
            values.sort(key=self.x_ruler.known_place)
        return {key: texts[key] for key in map(identity, values)}

    def facets(self) -> list[tuple[str, list[Family]]]:
        """Each facet's title, and its families."""
        found: dict[Hashable, list[Family]] = {}
        for family in self.families:
            found.setdefault(identity(family.facet), []).append(family)
        in_order = combinations(family.facet for family in self.families)
        return [(self._facet_title(values), found[identity(values)]) for values in in_order]

    def key_text(self, names: list[str], values: Values) -> str:
        return ", ".join(map(self.words.key, names, values, strict=True))

    def x_text(self, sample: Sample) -> str:
        return self._texts[sample][-len(self.roles.metrics) - 1].shown

    def metric_text(self, sample: Sample, metric: str) -> Text:
        return self._texts[sample][self.roles.metrics.index(metric) - len(self.roles.metrics)]

    def hover(self, sample: Sample, metric: str) -> tuple[str, ...]:
        """What a reader sees on pointing at a sample."""
        count, name = sum(metric in row for row in sample.rows), self.words.name
        others = (key for key in dict.fromkeys(self.roles.color + self.deciding) if key != self.roles.x)
        return (
            f"{name(metric)}: {self.metric_text(sample, metric)}",
            f"{name(self.roles.x)}: {self.x_text(sample)}",
            *(f"{name(key)}: {self.words.key(key, sample.rows[0].get(key))}" for key in others),
            *([f"n = {self.words.show(count)}"] if count > 1 else []),
        )

    def _facet_title(self, values: Values) -> str:
        """A word speaks for itself. Any other value needs its column's name."""
        parts = []
        for name, value in zip(self.roles.facet, values, strict=True):
            text = self.words.key(name, value)
            parts.append(text if is_word(value) else f"{self.words.name(name)} = {text}")
        return ", ".join(parts)

    @cached_property
    def _texts(self) -> dict[Sample, tuple[Text, ...]]:
        return dict(zip(self.samples, self.printed.rows, strict=True))

    @cached_property
    def _is_x_a_key(self) -> bool:
        """A key is shown unrounded, which suits values that were chosen, and not ones that were measured."""
        floats = (sample.x for sample in self.samples if isinstance(sample.x, float))
        return not self.deciding and all(map(is_short, floats))


def is_word(value: Any) -> bool:
    return isinstance(value, str) and value != "None"


def in_order(values: Iterable[Any]) -> list[Any]:
    """Each value once, in their natural order. Plain words have none, and stay as they came."""
    found = distinct(values)
    has_words = any(isinstance(value, str) and not isinstance(value, Category) for value in found)
    return found if has_words else sorted(found, key=order)


def combinations(rows: Iterable[Values]) -> list[Values]:
    """Each combination once, ordered by its first column, then its second, and so on."""
    found = distinct(rows)
    ranks = [positions(in_order(column)) for column in zip(*found, strict=True)]
    return sorted(found, key=lambda row: [rank[identity(v)] for rank, v in zip(ranks, row, strict=True)])


def positions(values: Iterable[Any]) -> dict[Hashable, int]:
    return {identity(value): position for position, value in enumerate(values)}


def group(
    records: Rows,
    roles: Roles,
    words: Wording,
    uncertainty: Uncertainty | None,
    is_averaged: bool,
    is_grid: bool,
) -> Grouping:
    """In a grid, which a heat map is, each value of x is a name, even if it is a number."""
    rows = [row for row in records.rows if not missing(row.get(roles.x))]
    x_ruler = None if is_grid else ruler(row[roles.x] for row in rows)
    if x_ruler and any(x_ruler.place(row[roles.x]) is None for row in rows):
        x_ruler = None  # an infinite limit, say, has no place among numbers
    within(len(grouped(rows, roles.facet)), MOST_FACETS, "facets in a figure")
    has_mean_x = x_ruler is not None and x_ruler.kind in ("number", "duration")
    deciding = _deciding(records, roles) if is_averaged and has_mean_x else None
    keys = [roles.x] if deciding is None else deciding
    groups = [
        list(grouped(family, keys).values()) if is_averaged else [[row] for row in family]
        for family in grouped(rows, roles.facet + roles.color).values()
    ]
    within(sum(map(len, groups)) * len(roles.metrics), MOST_POINTS, "points in a figure")

    def mean(part: list[Row], name: str) -> Cell:
        cell = summary(records, part, name, uncertainty or Uncertainty())
        return cell if uncertainty else cell._replace(spread=None)

    def sample(part: list[Row]) -> Sample:
        x = part[0][roles.x] if deciding is None else summary(records, part, roles.x, Uncertainty()).value
        return Sample(x, part, {name: mean(part, name) for name in roles.metrics})

    families = []
    for parts in groups:
        samples = list(map(sample, parts))
        if is_averaged and x_ruler:
            samples.sort(key=lambda sample: x_ruler.known_place(sample.x))
        facet, color = (tuple(map(parts[0][0].get, names)) for names in (roles.facet, roles.color))
        families.append(Family(facet, color, samples))
    return Grouping(roles, deciding or [], x_ruler, families, words, uncertainty)


def _deciding(records: Rows, roles: Roles) -> list[str] | None:
    """The fewest parameters that fix a metric within a series. None where points group by x itself."""
    series = roles.facet + roles.color
    rows = [row for row in records.rows if not missing(row.get(roles.x))]

    def is_fixed_by(names: list[str]) -> bool:
        groups = grouped(rows, names + series).values()
        return all(len({identity(row[roles.x]) for row in group}) == 1 for group in groups)

    names = [name for name in records.parameters if name not in series]
    if not names or roles.x in records.parameters or not is_fixed_by(names):
        return None  # the last of these is a curve, whose trials each give several x
    for name in sorted(names, key=lambda name: name not in roles.over):  # a seed is let go first
        fewer = [other for other in names if other != name]
        if is_fixed_by(fewer):
            names = fewer
    return [name for name in names if name not in roles.over]
