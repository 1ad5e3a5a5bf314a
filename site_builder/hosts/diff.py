"""Which published numbers moved between two built sites."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from site_builder.errors import LabError

NUMBERS = "assets/live-lab/numbers.json"  # in a built site
ABSENT = "–"
LONGEST = 60_000  # characters; GitHub refuses a comment of more than 65,536

Numbers = Mapping[str, Mapping[str, str]]  # as shown, by page and label
Change = tuple[str, str | None, str | None]  # a label, and its number before and after


def encode(numbers: Numbers) -> bytes:
    with_numbers = {page: numbers[page] for page in sorted(numbers) if numbers[page]}
    return json.dumps(with_numbers, indent=1).encode()


def read(site: Path) -> Numbers:
    try:
        numbers = json.loads((site / NUMBERS).read_bytes())
    except FileNotFoundError:
        raise LabError(f"{site} has no {NUMBERS}. Name the folder of a site built with Live Lab.") from None
    except OSError, ValueError, RecursionError:
        numbers = None
    if not isinstance(numbers, dict) or not all(map(_is_page_of_numbers, numbers.values())):
        raise LabError(f"{site / NUMBERS} is damaged. Build that site again.")
    return dict(numbers)


def _is_page_of_numbers(page: object) -> bool:
    return isinstance(page, dict) and all(isinstance(number, str) for number in page.values())


def report(old: Numbers, new: Numbers) -> str:
    """Markdown for a pull request."""
    changes = {page: list(_changes(old.get(page, {}), new.get(page, {}))) for page in sorted({*old, *new})}
    rows = [row for page in changes.values() for row in page]
    if not rows:
        return "No published number moved."
    added = sum(before is None for _, before, _ in rows)
    removed = sum(after is None for _, _, after in rows)
    moved = len(rows) - added - removed
    lines = [f"Published numbers: {moved:,} moved, {added:,} added, {removed:,} removed."]
    room = LONGEST
    for shown, line in enumerate(_table_lines(changes)):
        room -= len(line) + 1
        if room < 0:
            lines.append(f"\nAnd {len(rows) - shown:,} more.")
            break
        lines.append(line)
    return "\n".join(lines)


def _table_lines(changes: Mapping[str, list[Change]]) -> Iterator[str]:
    """One for each change. That of a page's first change also holds the page's heading."""
    for page, rows in changes.items():
        heading = f"\n### {_code(page)}\n\n| Number | Before | After |\n|---|--:|--:|\n"
        for row in rows:
            cells = [ABSENT if cell is None else _cell(cell) for cell in row]
            yield f"{heading}| {' | '.join(cells)} |"
            heading = ""


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Change]:
    for label in {**new, **old}:
        if old.get(label) != new.get(label):
            yield label, old.get(label), new.get(label)


def _cell(text: str) -> str:
    is_number = re.fullmatch(r"[-+−±\d.,e% ]+", text)
    return text if is_number else _code(text).replace("|", "\\|")


def _code(text: str) -> str:
    """In a code span, text cannot become markup, a link or a mention of somebody."""
    text = " ".join(text.split()) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
