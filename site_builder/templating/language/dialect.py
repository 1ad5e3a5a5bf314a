"""The Jinja that pages are written in: its two extra tags, and its filters."""

import math
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, nodes, pass_context, pass_environment
from jinja2.ext import Extension
from jinja2.filters import make_attrgetter
from jinja2.parser import Parser
from jinja2.runtime import Context

from site_builder.content.numbers import counting, rounding
from site_builder.data.kinds import extreme
from site_builder.renderers.export import jsonable
from site_builder.templating.functions.filters import fmt, give_id
from site_builder.templating.language.guards import LazyCodeGenerator
from site_builder.templating.language.unknown import Undefined, Unknown, contagious


class _Tags(Extension):
    tags = {"claim", "live"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node | list[nodes.Node]:
        opener = next(parser.stream)
        if opener.value == "live":  # the scanner has done its work
            return parser.parse_statements(("name:endlive",), drop_needle=True)
        check = nodes.Call(nodes.Name("_claim", "load"), [parser.parse_expression()], [], None, None)
        body = parser.parse_statements(("name:endclaim",), drop_needle=True)
        return nodes.CallBlock(check, [], [], body, lineno=opener.lineno)


def new_environment() -> Environment:
    """Autoescape is on only so that Jinja marks what macros return, which is Markdown and not text."""
    environment = Environment(
        extensions=[_Tags, "jinja2.ext.do", "jinja2.ext.loopcontrols"],
        undefined=Undefined,
        autoescape=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.code_generator_class = LazyCodeGenerator
    environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "default": jsonable}  # for dates
    filters = environment.filters
    filters.update({name: _numeric(filters[name]) for name in ("int", "float", "format")})
    filters.update({name: _extreme(filters[name]) for name in ("min", "max")})
    filters.update(round=rounding(filters["round"]), e=str, escape=str)
    filters.update({name: counting(filters[name]) for name in ("length", "count")})
    filters.update(fmt=_numeric(fmt, takes_evaluation=True), id=_with_evaluation(give_id))
    for functions in (filters, environment.tests):
        functions.update({name: contagious(function) for name, function in functions.items()})  # type: ignore[arg-type]
    return environment


def _extreme(function: Callable[..., Any]) -> Callable[..., Any]:
    """The filter min or max, for which a NaN wins."""

    @pass_environment
    def call(
        environment: Environment, values: Any, case_sensitive: bool = False, attribute: Any = None
    ) -> Any:
        key = make_attrgetter(environment, attribute)
        return extreme(lambda items: function(environment, items, case_sensitive, attribute), values, key)

    return call


def _with_evaluation(function: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def call(context: Context, *args: Any, **kwargs: Any) -> Any:
        return function(context["_run"], *args, **kwargs)

    return call


def _numeric(function: Callable[..., Any], takes_evaluation: bool = False) -> Callable[..., Any]:
    """A filter that sees the number which a macro printed, and does not disguise a NaN as 0 or "nan"."""

    @pass_context
    def call(context: Context, value: Any, *args: Any, **kwargs: Any) -> Any:
        value = context["_run"].printer.value_of(value)
        for each in (value, *args):
            if isinstance(each, Unknown) or (isinstance(each, float) and math.isnan(each)):
                return each
        first = [context["_run"]] if takes_evaluation else []
        return function(*first, value, *args, **kwargs)

    return call
