"""A sheet as text. Whatever shows one of its values, in a table or a figure, takes its digits from here."""

import datetime
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

from site_builder.content.tables.ranking import is_empty, ranks
from site_builder.content.tables.sheets import Cell, Column, Sheet, decimals_of
from site_builder.content.wording import Label, Wording, shared_format
from site_builder.data.kinds import Failure, Interval, Period, is_number
from site_builder.data.pictures import Picture, as_picture
from site_builder.errors import LabError


class Text(NamedTuple):
    shown: str  # for a picture, what it shows in words
    spread: str = ""
    remark: str = ""  # on a mean that lacks trials, such as "2 of 3, MemoryError"
    best: bool = False
    failure: Failure | None = None
    picture: Picture | None = None
    rank: int | None = None  # its place when the column is sorted; None for an empty cell

    @property
    def after(self) -> str:
        """All that follows the value."""
        spread = f" ± {self.spread}" if self.spread else ""
        return f"{spread} ({self.remark})" if self.remark else spread

    def __str__(self) -> str:
        return self.shown + self.after


class Heading(NamedTuple):
    text: str
    is_key: bool
    is_numeric: bool
    is_text: bool  # the column holds plain texts, which sort by the alphabet of their language
    is_unbroken: bool  # it holds dates or intervals, which must not wrap


@dataclass(frozen=True)
class PrintedSheet:
    spans: list[tuple[str, int]]  # the headings above the headings, and how many columns each covers
    headings: list[Heading]
    rows: list[tuple[Text, ...]]


def printed(sheet: Sheet, words: Wording) -> PrintedSheet:
    specs = formats_of(sheet, words)
    varying = {column.name for place, column in enumerate(sheet.columns) if _varies(sheet.cells(place))}
    headings, texts = [], []
    for place, column in enumerate(sheet.columns):
        cells = sheet.cells(place)
        headings.append(_heading(column, cells, words))
        if column.name not in varying:  # a count that is the same for every seed needs no "± 0"
            cells = [cell if cell.spread is None else cell._replace(spread=None) for cell in cells]
        own = (_text(cell, column, specs[column.name], words) for cell in cells)
        texts.append([text._replace(rank=rank) for text, rank in zip(own, ranks(cells), strict=True)])
    return PrintedSheet(_spans(sheet.columns, words), headings, list(zip(*texts, strict=True)))


def formats_of(sheet: Sheet, words: Wording) -> dict[str, str | None]:
    """The format of each name. The columns of a metric share one."""
    by_name: dict[str, list[Cell]] = {}
    for place, column in enumerate(sheet.columns):
        by_name.setdefault(column.name, []).extend(sheet.cells(place))
    return {name: _format(name, cells, words) for name, cells in by_name.items()}


def cell_text(cell: Cell, spec: str | None, words: Wording) -> Text:
    """A metric's cell in the format of its column."""
    if cell.failure and not cell.trials:
        return Text(cell.failure.name, failure=cell.failure)
    if isinstance(cell.value, Failure):
        return Text(cell.value.name, failure=cell.value)
    shown = words.show(cell.value, None if isinstance(cell.value, bool) else spec)
    spread = ""
    if cell.spread is not None:
        is_whole = spec is not None and spec.endswith("d") and is_number(cell.spread)
        spread = words.show(round(cell.spread) if is_whole else cell.spread, spec and spec.replace("+", ""))
    remark = f"{cell.trials} of {cell.trials + cell.lacking}" if cell.trials and cell.lacking else ""
    if remark and cell.failure:
        remark += f", {cell.failure.name}"
    return Text(shown, spread, remark, cell.best, cell.failure)


def _varies(cells: list[Cell]) -> bool:
    return any(cell.spread for cell in cells)


def _format(name: str, cells: list[Cell], words: Wording) -> str | None:
    if name in words.formats or (words.spec(name) and not _varies(cells)):
        return words.spec(name)
    values = [cell.value for cell in cells]
    spreads = [cell.spread for cell in cells if cell.spread and is_number(cell.spread)]
    decimals = max([decimals_of(values), *(cell.decimals for cell in cells)])
    return shared_format(values, spreads, decimals)


def _heading(column: Column, cells: list[Cell], words: Wording) -> Heading:
    values = [cell.value for cell in cells if not is_empty(cell)]
    return Heading(
        text=words.key(*column.across) if column.across else words.name(column.name),
        is_key=column.is_key,
        is_numeric=all(is_number(value) or isinstance(value, datetime.timedelta) for value in values),
        is_text=all(type(value) is str for value in values),
        is_unbroken=all(isinstance(value, datetime.date | Period | Interval) for value in values),
    )


def _text(cell: Cell, column: Column, spec: str | None, words: Wording) -> Text:
    if picture := _picture(cell.value):
        return Text(picture.description or words.name(column.name), picture=picture)
    if column.is_key:
        return Text(words.key(column.name, cell.value))
    text = cell_text(cell, spec, words)
    return text._replace(shown=words.key(column.name, cell.value)) if isinstance(cell.value, str) else text


def _picture(value: object) -> Picture | None:
    """A text that only starts like SVG stays text."""
    if isinstance(value, str):
        try:
            return as_picture(value)
        except LabError:
            return None
    return value if isinstance(value, Picture) else None


def _spans(columns: list[Column], words: Wording) -> list[tuple[str, int]]:
    tops = [_top(column.name, column.across[0], words) if column.across else "" for column in columns]
    return [(top, len(list(run))) for top, run in groupby(tops)] if any(tops) else []


def _top(metric: str, across: str, words: Wording) -> str:
    names = words.name(metric), words.name(across)
    text = " by ".join(names)
    return Label(text) if any(isinstance(name, Label) for name in names) else text


def record(numbers: dict[str, str], subject: str, sheet: Sheet, shown: PrintedSheet) -> None:
    """Adds each number for `live-lab diff`, under a label such as "sweep table: ap [head=a] at width=8"."""
    own = dict(_labelled(sheet, shown))
    prefixes = (f"{subject} {n}: " if n > 1 else f"{subject}: " for n in count(1))
    prefix = next(prefix for prefix in prefixes if not any(prefix + label in numbers for label in own))
    numbers.update((prefix + label, text) for label, text in own.items())


def _labelled(sheet: Sheet, shown: PrintedSheet) -> Iterator[tuple[str, str]]:
    keys = [(place, column.name) for place, column in enumerate(sheet.columns) if column.is_key]
    metrics = [(place, str(column)) for place, column in enumerate(sheet.columns) if not column.is_key]
    seen: Counter[str] = Counter()
    for row, texts in zip(sheet.rows, shown.rows, strict=True):
        point = ", ".join(f"{name}={row[place].value}" for place, name in keys)
        seen[point] += 1
        if not point or seen[point] > 1:
            point = f"{point}, row {seen[point]}".removeprefix(", ")
        for place, metric in metrics:
            if not isinstance(row[place].value, str | Picture):
                yield f"{metric} at {point}", str(texts[place])
