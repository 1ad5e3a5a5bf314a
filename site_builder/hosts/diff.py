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


def encode(numbers: Numbers) -> bytes:
    return json.dumps({page: numbers[page] for page in sorted(numbers) if numbers[page]}, indent=1).encode()


def read(site: Path) -> Numbers:
    try:
        numbers = json.loads((site / NUMBERS).read_bytes())
    except FileNotFoundError:
        raise LabError(f"{site} has no {NUMBERS}. Name the folder of a site built with Live Lab.") from None
    except (OSError, ValueError, RecursionError):
        numbers = None
    pages = numbers.values() if isinstance(numbers, dict) else [None]
    if not all(isinstance(page, dict) and all(isinstance(v, str) for v in page.values()) for page in pages):
        raise LabError(f"{site / NUMBERS} is damaged. Build that site again.")
    return dict(numbers)


def report(old: Numbers, new: Numbers) -> str:
    """Markdown for a pull request."""
    changes = {page: list(_changes(old.get(page, {}), new.get(page, {}))) for page in sorted({*old, *new})}
    rows = [row for page in changes.values() for row in page]
    if not rows:
        return "No published number moved."
    added, removed = sum(row[1] is None for row in rows), sum(row[2] is None for row in rows)
    lines = [
        f"Published numbers: {len(rows) - added - removed:,} moved, {added:,} added, {removed:,} removed."
    ]
    room, left = LONGEST, len(rows)
    for page, page_rows in changes.items():
        head = f"\n### {_code(page)}\n\n| Number | Before | After |\n|---|--:|--:|\n"
        for row in page_rows:
            line = f"{head}| {' | '.join(ABSENT if cell is None else _cell(cell) for cell in row)} |"
            if (room := room - len(line) - 1) < 0:
                return "\n".join([*lines, f"\nAnd {left:,} more."])
            lines.append(line)
            head, left = "", left - 1
    return "\n".join(lines)


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[tuple[str, str | None, str | None]]:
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
