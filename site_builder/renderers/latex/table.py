"""A table as a LaTeX `tabular`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Self

from site_builder.content.tables.cells import Heading, PrintedSheet, Text
from site_builder.content.wording import Label
from site_builder.data.pictures import Picture
from site_builder.renderers.latex import HEADER
from site_builder.renderers.latex.text import escape, number, words

# LaTeX looks for a picture from the main document's folder, and this is the way from there to the table's.
_FOLDER = r"\edef\livelabfolder{\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi}%"


def tabular(printed: PrintedSheet, file_of: Callable[[Picture], str]) -> str:
    """With the rules of booktabs. The paper puts it in a float of its own."""
    columns = [_Column.of(printed, place) for place in range(len(printed.headings))]
    has_pictures = any(text.picture for row in printed.rows for text in row)
    body = [
        _row(column.cell(text, file_of) for column, text in zip(columns, row, strict=True))
        for row in printed.rows
    ]
    lines = [
        HEADER,
        *([_FOLDER] if has_pictures else []),
        rf"\begin{{tabular}}{{{''.join(column.alignment for column in columns)}}}",
        r"\toprule",
        *_span_lines(printed.spans, columns),
        _row(column.title for column in columns),
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}%",
    ]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class _Column:
    heading: Heading
    has_additions: bool  # a spread or a remark follows some of its values
    is_split: bool  # what follows its values differs in length, and gets a column so that the values line up

    @classmethod
    def of(cls, printed: PrintedSheet, place: int) -> Self:
        heading = printed.headings[place]
        lengths = {len(row[place].after) for row in printed.rows}
        return cls(heading, any(lengths), heading.is_numeric and len(lengths) > 1)

    @property
    def width(self) -> int:
        """In LaTeX's columns."""
        return 2 if self.is_split else 1

    @property
    def alignment(self) -> str:
        if self.is_split:
            return "r@{}l"
        return "r" if self.heading.is_numeric else "l"

    @property
    def title(self) -> str:
        title = words(self.heading.text)
        return _centred(title, self.width) if self.has_additions else title

    def cell(self, text: Text, file_of: Callable[[Picture], str]) -> str:
        if text.picture:
            image = rf"\includegraphics[height=4em]{{\livelabfolder {file_of(text.picture)}}}"
            return rf"\raisebox{{-0.4\height}}[0.7\height][0.5\height]{{{image}}}"
        if text.rank is None:  # a dash, or the name of an exception
            return self._across(escape(str(text)))
        write = number if self.heading.is_numeric and not isinstance(text.shown, Label) else words
        value = rf"\textbf{{\boldmath {write(text.shown)}}}" if text.best else write(text.shown)
        return value + (" & {}" if self.is_split else "") + write(text.after)

    def _across(self, latex: str) -> str:
        return _centred(latex, self.width) if self.is_split else latex


def _span_lines(spans: list[tuple[str, int]], columns: list[_Column]) -> list[str]:
    """The headings above the headings, and the rules under them."""
    remaining = iter(columns)
    cells, rules, first = [], "", 1
    for title, count in spans:
        width = sum(column.width for column in islice(remaining, count))
        cells.append(_centred(words(title), width))
        if title:
            rules += rf"\cmidrule(lr){{{first}-{first + width - 1}}}"
        first += width
    return [_row(cells), rules] if spans else []


def _centred(latex: str, width: int) -> str:
    return rf"\multicolumn{{{width}}}{{c}}{{{latex}}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
