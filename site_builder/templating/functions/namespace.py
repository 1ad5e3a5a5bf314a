"""The names that a page can use."""

import functools
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, MappingView
from typing import Any

from site_builder.content.basis import is_outdated
from site_builder.content.captions import CrossReference
from site_builder.content.measured import MeasuredResults
from site_builder.content.numbers import bare, counting, rounding
from site_builder.data.kinds import Category, extreme
from site_builder.errors import LabError, suggest
from site_builder.renderers.html.dispatch import RENDERERS
from site_builder.templating.functions.code import quote, ref, source
from site_builder.templating.functions.fetching import constant, results, run
from site_builder.templating.functions.figure import figure
from site_builder.templating.functions.filters import see
from site_builder.templating.functions.panel import panel
from site_builder.templating.functions.table import table
from site_builder.templating.language.evaluation import Evaluation
from site_builder.templating.language.unknown import Undefined, Unknown
from site_builder.templating.option_keys import OPTIONS
from site_builder.templating.page import Html
from site_builder.templating.tokens import TOKEN, Tokens, without_marks


def _extreme(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python's min or max, for which a NaN wins."""

    @functools.wraps(function)
    def call(first: Any, *others: Any, **options: Any) -> Any:
        values = [first, *others] if others else list(first)
        return extreme(functools.partial(function, **options), values)

    return call


BLOCKS: tuple[Callable[..., Any], ...] = (table, figure, source, panel)
INLINE: tuple[Callable[..., Any], ...] = (results, constant, run, ref, quote, see)
BUILT_IN: tuple[Callable[..., Any], ...] = (
    abs,
    all,
    any,
    counting(len),
    _extreme(max),
    _extreme(min),
    rounding(round),
    sum,
    zip,
)
NUMBERED = {"table": "Table", "figure": "Figure"}
NAMES = tuple(function.__name__ for function in BLOCKS + INLINE + BUILT_IN)


def namespace(evaluation: Evaluation) -> dict[str, Any]:
    names: dict[str, Any] = {function.__name__: function for function in BUILT_IN}
    names |= {function.__name__: _bind(function, evaluation) for function in BLOCKS + INLINE}
    return names | {"_run": evaluation}


def _bind(function: Callable[..., Any], evaluation: Evaluation) -> Callable[..., Any]:
    """The function as a page calls it: with plain arguments, and a token for any HTML that it gives."""
    printer = evaluation.printer
    page = printer.page
    call = functools.partial(function, page)
    if function is results:
        call = functools.cache(call)  # type: ignore[assignment]  # so that selections share their indexes

    def checked(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        id = kwargs.get("id") if function.__name__ in NUMBERED else None
        if id is not None:  # first, so that it keeps its number while its results are pending or faulty
            id = _plain(id, printer.tokens)
            page.ids.reserve(NUMBERED[function.__name__], id, evaluation.place)
        with page.reads.watching() as read:
            args = _plain(args, printer.tokens)
            kwargs = {name: _option(function, name, value, evaluation) for name, value in kwargs.items()}
        _check_arguments(function, args, kwargs)
        value = call(*args, **kwargs)
        if id is not None:
            page.ids.fill(id, value, is_outdated(read))
        if isinstance(value, CrossReference):
            return printer.refer(value, evaluation.place)
        if type(value) in RENDERERS:
            recording = page.recording(value.name) if function is panel else None
            outdated = is_outdated(read) or bool(recording and recording.outdated)
            return printer.embed(value, outdated and function in BLOCKS)
        return printer.tokens.add(value) if isinstance(value, Html) else value

    def bound(*args: Any, **kwargs: Any) -> Any:
        value = evaluation.attempt(lambda: checked(args, kwargs))
        return Unknown(value._progress, function in BLOCKS) if isinstance(value, Unknown) else value

    return bound


def _option(function: Callable[..., Any], name: str, value: Any, evaluation: Evaluation) -> Any:
    """A keyword argument as plain data. A caption keeps its references, which become links."""
    page, tokens = evaluation.printer.page, evaluation.printer.tokens
    if function not in BLOCKS:
        return _plain(value, tokens)
    if name == "caption" and isinstance(value, str):
        return _plain_text(value, tokens, keep_references=True)
    value = _plain(value, tokens)
    if name in OPTIONS and isinstance(value, Mapping):
        return page.keys.watch(name, value, evaluation.place)
    return value


def _check_arguments(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    signature = _signature(function)
    try:
        first = signature.bind(None, *args, **kwargs).args[1:2]
    except TypeError as error:
        options = list(signature.parameters)[1:]
        unknown = [name for name in kwargs if name not in options]
        advice = suggest(unknown[0], options) if unknown else ""
        raise LabError(f"{function.__name__}(): {error}.{advice}") from None
    if function not in (table, figure) and first and not isinstance(first[0], str):
        raise LabError(f"{function.__name__}() needs a name in quotes, and was given {first[0]!r:.60}.")


_signature = functools.cache(inspect.signature)


def _plain(value: Any, tokens: Tokens) -> Any:
    if isinstance(value, Unknown | Undefined):
        str(value)  # raises
    if isinstance(value, MeasuredResults):
        value.note_read()
    if isinstance(value, str):
        return value if isinstance(value, Category) else _plain_text(value, tokens)
    if isinstance(value, dict):
        return {_plain(key, tokens): _plain(item, tokens) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_plain(item, tokens) for item in value)
    if isinstance(value, list | range | Iterator | MappingView):
        return [_plain(item, tokens) for item in value]  # type: ignore[union-attr]
    return bare(value)


def _plain_text(value: str, tokens: Tokens, keep_references: bool = False) -> str:
    def words(token: re.Match[str]) -> str:
        piece = tokens[token[0]]
        if isinstance(piece, Html) and isinstance(piece.content, CrossReference):
            if keep_references:
                return token[0]
            if not piece.text:
                raise LabError(
                    "see() of what is not further up the page must stand in a sentence or a caption."
                )
        return piece.text

    text = str.__str__(value)  # not a subclass
    return text if text.isascii() else without_marks(TOKEN.sub(words, text))
