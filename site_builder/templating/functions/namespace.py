"""The names that a page can use."""

import functools
import inspect
from collections.abc import Callable, Iterator, MappingView
from typing import Any

from site_builder.content.digits import missing
from site_builder.content.numbers import MeasuredResults, Origin, bare, measure, rounding
from site_builder.data.results import Results
from site_builder.errors import LabError, suggest
from site_builder.renderers.html.dispatch import RENDERERS
from site_builder.templating.functions.code import quote, ref, source
from site_builder.templating.functions.figure import figure
from site_builder.templating.functions.panel import panel
from site_builder.templating.functions.table import table
from site_builder.templating.language.evaluation import Evaluation
from site_builder.templating.language.unknown import Undefined, Unknown
from site_builder.templating.page import Html, Page
from site_builder.templating.tokens import Tokens


def results(page: Page, name: str) -> Results:
    found = page.provider.results(name)
    return MeasuredResults(found.experiment, found.title, found.parameters, found.rows)


def constant(page: Page, name: str) -> Any:
    value = page.provider.constant(name)
    return _sourced(value, name, "A constant in the code")


def run(page: Page, function: str, /, *args: Any, **kwargs: Any) -> Any:
    value = page.provider.call(function, args, kwargs)
    arguments = ", ".join([*map(repr, args), *(f"{name}={each!r}" for name, each in kwargs.items())])
    return _sourced(value, f"{function}({arguments:.200})", "Returned by this call")


def _sourced(value: Any, label: str, detail: str) -> Any:
    """A number, or each number of a dict, with where it came from."""
    if isinstance(value, dict):
        return {key: _sourced(item, f"{label}[{key!r}]", detail) for key, item in value.items()}
    return measure(value, Origin(label, detail, value))


def _extreme(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python's min or max, for which a NaN wins. Otherwise it would count only if it came first."""

    @functools.wraps(function)
    def call(first: Any, *others: Any, **options: Any) -> Any:
        values = [first, *others] if others else list(first)
        return next(filter(missing, values)) if any(map(missing, values)) else function(values, **options)

    return call


BLOCKS: tuple[Callable[..., Any], ...] = (table, figure, source, panel)
INLINE: tuple[Callable[..., Any], ...] = (results, constant, run, ref, quote)
BUILT_IN: tuple[Callable[..., Any], ...] = (
    abs,
    all,
    any,
    len,
    _extreme(max),
    _extreme(min),
    rounding(round),
    sum,
    zip,
)
NAMES = tuple(function.__name__ for function in BLOCKS + INLINE + BUILT_IN)


def namespace(evaluation: Evaluation) -> dict[str, Any]:
    names: dict[str, Any] = {function.__name__: function for function in BUILT_IN}
    names |= {function.__name__: _bind(function, evaluation) for function in BLOCKS + INLINE}
    return names | {"_run": evaluation}


def _bind(function: Callable[..., Any], evaluation: Evaluation) -> Callable[..., Any]:
    """The function as a page calls it: with plain arguments, and a token for any HTML that it gives."""
    page, tokens = evaluation.printer.page, evaluation.printer.tokens
    call = functools.partial(function, page)
    if function is results:
        call = functools.cache(call)  # type: ignore[assignment]  # so that selections share their indexes

    def checked(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        args, kwargs = _plain(args, tokens), _plain(kwargs, tokens)
        _check_arguments(function, args, kwargs)
        value = call(*args, **kwargs)
        if type(value) in RENDERERS:
            return evaluation.printer.embed(value)
        return tokens.add(value) if isinstance(value, Html) else value

    def bound(*args: Any, **kwargs: Any) -> Any:
        value = evaluation.attempt(lambda: checked(args, kwargs))
        return Unknown(value._progress, function in BLOCKS) if isinstance(value, Unknown) else value

    return bound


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
    if isinstance(value, str):
        text = str.__str__(value)  # not a subclass
        return text if text.isascii() else tokens.plain(text)
    if isinstance(value, dict):
        return {_plain(key, tokens): _plain(item, tokens) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(_plain(item, tokens) for item in value)
    if isinstance(value, list | range | Iterator | MappingView):
        return [_plain(item, tokens) for item in value]  # type: ignore[union-attr]
    return bare(value)
