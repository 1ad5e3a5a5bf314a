"""Compiles pages and the files that they include, and keeps them until their text changes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any

import jinja2
from jinja2 import Environment, Template, TemplateSyntaxError, nodes, pass_context, pass_environment
from jinja2.ext import Extension
from jinja2.filters import make_attrgetter
from jinja2.parser import Parser
from jinja2.runtime import Context

from site_builder.content.numbers import counting, rounding
from site_builder.data.kinds import extreme
from site_builder.errors import LabError
from site_builder.renderers.export import jsonable
from site_builder.sources.memo import Memo
from site_builder.templating.functions.filters import fmt, give_id
from site_builder.templating.language.guards import Generator, Guards
from site_builder.templating.language.repair import repair
from site_builder.templating.language.translate import Tag, source, split
from site_builder.templating.language.unknown import Undefined, Unknown, contagious


@dataclass(frozen=True)
class Compiled:
    template: Template
    names: frozenset[str]  # that it defines, to suggest for a typo
    reads: frozenset[str]  # the names that it uses
    overrides: dict[str, int]  # the line of each block that it fills in a file that it extends


# What the memo keeps of a compiled template: its code, and then the other fields of Compiled.
Kept = tuple[CodeType, frozenset[str], frozenset[str], dict[str, int]]


class Unreadable(LabError):
    """A template that could not be repaired. It has a file and a line of its own."""


class _Tags(Extension):
    tags = {"claim", "live"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node | list[nodes.Node]:
        opener = next(parser.stream)
        if opener.value == "live":  # the scanner has done its work
            return parser.parse_statements(("name:endlive",), drop_needle=True)
        check = nodes.Call(nodes.Name("_claim", "load"), [parser.parse_expression()], [], None, None)
        body = parser.parse_statements(("name:endclaim",), drop_needle=True)
        return nodes.CallBlock(check, [], [], body, lineno=opener.lineno)


class Loader:
    def __init__(self) -> None:
        self._environment = _environment()
        self._kept: dict[str, tuple[tuple[str, int], Compiled | None]] = {}
        self.nothing = self._environment.from_string("")

    def compile(self, memo: Memo, name: str, text: str, first_line: int, slot: str = "") -> Compiled | None:
        """None for a text without tags. A file has a slot for each text that it holds."""
        key, version = name + slot, (text, first_line)
        if key not in self._kept or self._kept[key][0] != version:
            found = memo.get(
                f"page {key}", [version, jinja2.__version__], lambda: self._compile(name, *version)
            )
            self._kept[key] = version, self._loaded(found) if found else None
        return self._kept[key][1]

    def literal(self, text: str) -> Template:
        return self._environment.from_string(self._tree([nodes.Output([nodes.TemplateData(text)])]))

    def _loaded(self, kept: Kept) -> Compiled:
        code, names, reads, overrides = kept
        template = Template.from_code(self._environment, code, self._environment.make_globals(None))
        return Compiled(template, names, reads, overrides)

    def _compile(self, name: str, text: str, first_line: int) -> Kept | None:
        parts = split(text, first_line)
        if not any(isinstance(part, Tag) for part in parts):
            return None
        padding = "{#" + "\n" * (first_line - 1) + "#}"
        try:
            try:
                if any(isinstance(part, Tag) and part.broken for part in parts):
                    parts = repair(parts, self._environment)
                tree = self._environment.parse(padding + source(parts))
            except TemplateSyntaxError:
                parts = repair(parts, self._environment)
                tree = self._environment.parse(padding + source(parts))
            names = {each.name for each in tree.find_all(nodes.Name) if each.ctx != "load"}
            names |= {macro.name for macro in tree.find_all(nodes.Macro)}
            reads = {each.name for each in tree.find_all(nodes.Name) if each.ctx == "load"}
            blocks = tree.body if tree.find(nodes.Extends) else []
            overrides = {block.name: block.lineno for block in blocks if isinstance(block, nodes.Block)}
            Guards(name, [part for part in parts if isinstance(part, Tag)], self._environment).visit(tree)
            code = self._environment.compile(self._tree(tree.body))
            return code, frozenset(names), frozenset(reads), overrides
        except TemplateSyntaxError as error:
            raise Unreadable(str(error.message), name, error.lineno) from None
        except (SyntaxError, RecursionError) as error:  # Python's, for a {% break %} outside a loop
            raise Unreadable(f"Cannot compile the page: {error.args[0]}.", name, first_line) from None

    def _tree(self, body: list[nodes.Node]) -> nodes.Template:
        tree = nodes.Template(body)
        tree.set_lineno(1).set_environment(self._environment)
        return tree


def _environment() -> Environment:
    """With autoescape, Jinja marks what macros return. That is Markdown; every other string is text."""
    environment = Environment(
        extensions=[_Tags, "jinja2.ext.do", "jinja2.ext.loopcontrols"],
        undefined=Undefined,
        autoescape=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.code_generator_class = Generator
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
