"""A sheet as text: for the page, for download, and for `live-lab diff`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from site_builder.content.digits import missing, show
from site_builder.content.rows import is_number
from site_builder.content.tables.sheets import Cell, Column, Sheet
from site_builder.content.wording import Wording, shared_format
from site_builder.renderers.export import csv_lines


class Text(NamedTuple):
    shown: str
    spread: str = ""
    order: str | None = None  # the number to sort by, where it is not the one shown; "" if missing
    best: bool = False

    def __str__(self) -> str:
        return f"{self.shown} ± {self.spread}" if self.spread else self.shown


class Heading(NamedTuple):
    text: str
    is_key: bool
    is_numeric: bool


@dataclass(frozen=True)
class Printed:
    """What the template sheet.html shows."""

    spans: list[tuple[str, int]]  # the headings above the headings, and how many columns each covers
    headings: list[Heading]
    rows: list[tuple[Text, ...]]


def printed(sheet: Sheet, words: Wording) -> Printed:
    cells = [[row[i] for row in sheet.rows] for i in range(len(sheet.columns))]
    by_name: dict[str, list[Cell]] = {}
    for column, own in zip(sheet.columns, cells, strict=True):
        by_name.setdefault(column.name, []).extend(own)
    spreads = {name: [cell.spread for cell in own if cell.spread] for name, own in by_name.items()}
    specs = {
        name: words.formats.get(name) or shared_format((cell.value for cell in own), spreads[name])
        for name, own in by_name.items()
    }
    headings, texts = [], []
    for column, own in zip(sheet.columns, cells, strict=True):
        numeric = all(is_number(cell.value) or cell.value is None for cell in own)
        text = words.key(*column.across) if column.across else words.name(column.name)
        headings.append(Heading(text, column.is_key, numeric))
        spec, varies = specs[column.name], bool(spreads[column.name])
        texts.append([_text(cell, column, words, spec, varies) for cell in own])
    return Printed(_spans(sheet.columns, words), headings, list(zip(*texts, strict=True)))


def _text(cell: Cell, column: Column, words: Wording, spec: str | None, varies: bool) -> Text:
    value = cell.value
    if column.is_key or isinstance(value, str):
        shown = words.key(column.name, value)
    else:
        shown = show(value, spec if is_number(value) else None)
    if missing(value):
        return Text(shown, order="")
    order = str(value).replace("inf", "Infinity") if is_number(value) else None
    spread = ""
    if varies and cell.spread is not None:
        spread = show(round(cell.spread) if spec and spec.endswith("d") else cell.spread, spec)
    return Text(shown, spread, None if order == shown else order, cell.best)


def _spans(columns: list[Column], words: Wording) -> list[tuple[str, int]]:
    tops = [
        f"{words.name(column.name)} by {words.name(column.across[0])}" if column.across else ""
        for column in columns
    ]
    return [(top, len(list(run))) for top, run in groupby(tops)] if any(tops) else []


def download(sheet: Sheet) -> str:
    """The unrounded values as a CSV file in a URL, which needs no server and no script."""
    spread = [any(row[i].spread for row in sheet.rows) for i in range(len(sheet.columns))]

    def line(pairs: Any) -> list[Any]:
        return [field for pair, both in zip(pairs, spread, strict=True) for field in pair[: 1 + both]]

    names = line((str(column), f"{column} std") for column in sheet.columns)
    text = csv_lines([names, *map(line, sheet.rows)])
    return "data:text/csv;charset=utf-8," + quote(text.encode("utf-8-sig"), safe=",=")  # Excel needs the BOM


def record(numbers: dict[str, str], subject: str, sheet: Sheet, shown: Printed) -> None:
    """Adds each number under a label such as "sweep table: ap [head=binary] at width=8"."""
    own = dict(_labelled(sheet, shown))
    prefixes = (f"{subject} {n}: " if n > 1 else f"{subject}: " for n in count(1))
    prefix = next(prefix for prefix in prefixes if not any(prefix + label in numbers for label in own))
    numbers.update((prefix + label, text) for label, text in own.items())


def _labelled(sheet: Sheet, shown: Printed) -> Iterator[tuple[str, str]]:
    keys = [(i, column.name) for i, column in enumerate(sheet.columns) if column.is_key]
    metrics = [(i, str(column)) for i, column in enumerate(sheet.columns) if not column.is_key]
    seen: Counter[str] = Counter()
    for row, texts in zip(sheet.rows, shown.rows, strict=True):
        place = ", ".join(f"{name}={row[i].value}" for i, name in keys)
        seen[place] += 1
        if not place or seen[place] > 1:
            place = f"{place}, row {seen[place]}".removeprefix(", ")
        for i, metric in metrics:
            if not isinstance(row[i].value, str):
                yield f"{metric} at {place}", str(texts[i])
