"""Turns what a page prints into tokens, and keeps its errors and the numbers that it shows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from markupsafe import Markup

from site_builder.content.basis import Source, is_outdated, lacks_trials, recordings_of
from site_builder.content.captions import CrossReference
from site_builder.content.claims import Claim
from site_builder.content.digits import show, year_format
from site_builder.content.inline import Code, Number
from site_builder.content.numbers import Formatted, is_quantity, not_a_number, provenance, trail_of
from site_builder.data.kinds import is_number, missing
from site_builder.data.pictures import Picture
from site_builder.data.recording import Recording
from site_builder.data.results import Results
from site_builder.data.statistics import Estimate
from site_builder.data.values import Figure
from site_builder.errors import LabError, TaskFailed
from site_builder.renderers.html.dispatch import to_html
from site_builder.renderers.html.markup import markup
from site_builder.templating.language.unknown import Unknown
from site_builder.templating.page import Html, Page
from site_builder.templating.tokens import HANG, TOKEN, UNHANG, Place, Tokens, Value

_AROUND_TOKENS = re.compile(f"({TOKEN.pattern})")


class Printer:
    def __init__(self, page: Page) -> None:
        self.page, self.tokens = page, Tokens()
        self.pending = False
        self.errors: dict[str, LabError] = {}  # by the token that shows each
        self._new_errors: list[str] = []
        self._reported: set[object] = set()
        self._unknowns: dict[str, Unknown] = {}  # by the token that stands in for each
        self._labels: Counter[str] = Counter()
        self._references: dict[str, CrossReference] = {}  # by token
        self._muted = False

    def put(self, value: Any, label: str, place: Place, read: Iterable[Source] = ()) -> str:
        """`label` is the expression as written, and `read` is what it read."""
        if isinstance(value, Unknown):
            return self.placeholder(value)
        if isinstance(value, Markup):
            return HANG + str(value) + UNHANG
        if isinstance(value, Formatted):
            return self._number(value.value, value.spec, label, place)
        if is_quantity(value):
            return self._number(
                value, getattr(value, "spec", None) or year_format(label, value), label, place
            )
        outdated = tuple(each for each in recordings_of(read) if each.outdated)
        parts = _AROUND_TOKENS.split(self._as_text(value, label))
        return "".join(self._text(part, outdated) for part in parts)

    def inline_value(self, value: Any) -> Number:
        """A number or a text as it would print in a sentence."""
        value = self.value_of(value)
        if missing(value):
            raise LabError(not_a_number(value))
        if isinstance(value, Formatted):
            return number_content(value.value, str(value))
        if is_quantity(value):
            return number_content(value, show(value, getattr(value, "spec", None), self.page.site.language))
        text = self._as_text(value, "This")
        if any(self._is_block(token) for token in TOKEN.findall(text)):
            raise LabError('The filter id is for numbers. Give a table or figure the option id="…".')
        return Number(self.tokens.plain(text), value)

    def embed(self, content: object, outdated: bool = False) -> str:
        """Renders a piece of content, and gives the token that stands for its HTML."""
        html = to_html(content, self.page.output)
        if outdated:
            html = markup("status/outdated-block.html", html=html)
        is_block = not isinstance(content, Claim | Code | Number)
        text = content.text if isinstance(content, Code | Number) else ""
        return self.tokens.add(Html(html, is_block, text, content))

    def refer(self, reference: CrossReference, place: Place) -> str:
        """The token of a link that is made once all pages are rendered."""
        self.page.ids.references.setdefault(reference.id, place)
        token = self.tokens.add(self._reference_piece(reference))
        self._references[token] = reference
        return token

    def resolve_own_references(self) -> None:
        """Gives its words to each reference to something further down the page."""
        for token, reference in self._references.items():
            self.tokens[token] = self._reference_piece(reference)

    def value_of(self, printed: object) -> object:
        """The number behind a macro's output, if that is all it holds."""
        if isinstance(printed, Markup) and TOKEN.fullmatch(token := str(printed).strip(f"{HANG}{UNHANG} \n")):
            piece = self.tokens[token]
            return piece.value if isinstance(piece, Value) else self._unknowns.get(token, printed)
        return printed

    def placeholder(self, unknown: Unknown) -> str:
        if not (token := self.new_errors()):
            html = markup("status/placeholder.html", progress=unknown._progress, block=unknown._block)
            token = self.tokens.add(Html(html, block=unknown._block, text="…"))
        self._unknowns[token] = unknown
        return token

    def report(self, error: LabError) -> None:
        """Keeps an error that has a file and a line. A failed task is told once, wherever it is used."""
        identity = error.message if isinstance(error, TaskFailed) else (error.file, error.line, error.message)
        if self._muted or identity in self._reported:
            return
        self._reported.add(identity)
        error = self.page.own_error(error)
        token = self.tokens.add(Html(markup("status/error.html", error=error), block=False, text="…"))
        self.errors[token] = error
        self._new_errors.append(token)

    def errors_in_order(self) -> list[LabError]:
        """Those of included files, then the page's own, each by line."""
        return sorted(
            self.errors.values(), key=lambda error: (error.file == self.page.path, error.file, error.line)
        )

    def new_errors(self) -> str:
        """The tokens of the errors that have not been given a place yet."""
        tokens, self._new_errors = self._new_errors, []
        return "".join(tokens)

    @contextmanager
    def muted(self) -> Iterator[None]:
        self._muted = True
        try:
            yield
        finally:
            self._muted = False

    def _text(self, text: str, outdated: tuple[Recording, ...]) -> str:
        if not text or (text.isalnum() and not outdated) or TOKEN.fullmatch(text):
            return text
        return self.tokens.add(Value(text, text, outdated=outdated))

    def _reference_piece(self, reference: CrossReference) -> Html:
        number = self.page.ids.number(reference.id)
        return Html("", block=False, text=number.text if number else "", content=reference)

    def _is_block(self, token: str) -> bool:
        piece = self.tokens[token]
        return isinstance(piece, Html) and piece.block

    def _as_text(self, value: Any, label: str) -> str:
        if isinstance(value, Results | Figure | Picture):
            raise LabError(
                f"{label} is not text. Show it with table() or figure(), or take a number from it."
            )
        if isinstance(value, Estimate):
            raise LabError(f"{label} holds several numbers. Take one, such as .mean, .low or .high.")
        text = "None" if value is None else show(value, None, self.page.site.language)
        if (callable(value) and text) or isinstance(value, Iterator):
            raise LabError(f"{label} is not text. Call it if it is a function, or join its items.")
        return text

    def _number(self, number: Any, spec: str | None, label: str, place: Place) -> str:
        text = show(number, spec, self.page.site.language)
        if not missing(number) and not label.startswith("loop."):
            self._record(number, text, label)
        for_programs = show(number, spec).replace(",", "") if is_number(number) else None
        return self.tokens.add(Value(text, number, label, place, for_programs))

    def _record(self, number: Any, text: str, expression: str) -> None:
        trail = trail_of(number)
        origins = "; ".join(origin.label for origin in trail.origins)
        if not trail.calculated:
            self.page.numbers.setdefault(origins, text)
            return
        label = f"{expression}, from {origins}" if origins else expression
        self._labels[label] += 1
        self.page.numbers[label if self._labels[label] == 1 else f"{label} ({self._labels[label]})"] = text


def number_content(value: object, text: str) -> Number:
    """A value that prints as `text`, with all that is known of where it came from."""
    basis = trail_of(value).basis
    return Number(text, value, provenance(value), is_outdated(basis), lacks_trials(basis))
