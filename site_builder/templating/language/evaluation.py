"""One run of a page's template. The compiled code calls these methods as `_run`; see guards.py."""

import functools
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import jinja2
from jinja2 import Template
from markupsafe import Markup

from site_builder.content.claims import Evidence, checked
from site_builder.content.measured import traced
from site_builder.data.progress import Pending
from site_builder.errors import LabError, TaskFailed, suggest
from site_builder.templating.language.includes import Includes
from site_builder.templating.language.loader import Uncompilable
from site_builder.templating.language.unknown import Halt, Undefined, UndefinedName, Unknown
from site_builder.templating.printer import Printer
from site_builder.templating.tokens import Place

Lazy = Callable[[], Any]
Shape = tuple[Any, ...] | None  # of the names that a value is unpacked into

_BLOCK_END = re.compile(r"([> \t]*)(?:```|~~~|\$\$\s*$|\|)")  # a line that a claim's mark cannot join
_WAYS_OUT = (
    " If these braces are not meant for Live Lab, put them in backticks, or add `live: false` to the"
    " page's front matter, or list the page under Live Lab's `exclude` option."
)


class Evaluation:
    def __init__(self, printer: Printer, includes: Includes) -> None:
        self.printer, self.includes = printer, includes
        self.place: Place = (printer.page.path, 1)
        self._decided: Any = None
        self._fatal: Unknown | None = None  # once set, no value on the page can be trusted
        self._evidence = Evidence()

    def attempt(self, compute: Lazy) -> Any:
        """The value, or an Unknown. An error is reported here, once; what follows from it stays silent."""
        try:
            return compute()
        except Halt as halt:
            return halt.unknown
        except Pending as pending:
            self.printer.pending = True
            return Unknown(pending.progress)
        except RecursionError:
            raise
        except Uncompilable as error:
            self.printer.report(error)
        except Exception as error:
            if self._fatal is None:
                kind = TaskFailed if isinstance(error, TaskFailed) else LabError
                self.printer.report(kind(self._explain(error), *self.place))
        return Unknown()

    def guard(self, place: Place, compute: Lazy, shape: Shape = None) -> Any:
        """Computes one expression of a tag. Gives an Unknown if that fails or waits."""
        outer, self.place = self.place, place
        value = self.attempt(lambda: _unpacked(traced(compute, self.printer.page.reads), shape))
        self.place = outer
        return _unpacked(value if self._fatal is None else self._fatal, shape)

    def put(self, place: Place, label: str, compute: Lazy) -> Markup:
        """Prints a {{ value }}."""

        def printed() -> Any:
            log = self.printer.page.reads
            with log.watching() as read:
                value = traced(compute, log)
            return self.printer.put(value if self._fatal is None else self._fatal, label, place, read)

        text = self.guard(place, printed)
        return Markup(self.printer.placeholder(text) if isinstance(text, Unknown) else text)

    def new_errors(self) -> Markup:
        errors = self.printer.new_errors()
        return Markup(errors and errors + "\n\n")

    def fail(self, message: str) -> Any:
        self.printer.report(LabError(message, *self.place))
        return Unknown()

    def give_up(self, cause: Unknown) -> Unknown:
        """Makes every later value on the page unknown too."""
        if self._fatal is None:
            self._fatal = cause
        return cause

    def all_or_nothing(self, compute: Lazy) -> Any:
        value = self.attempt(compute)
        return self.give_up(value) if isinstance(value, Unknown) else value

    def request(self, compute: Lazy) -> None:
        """Starts work early. Its errors are reported where it is used."""
        with self.printer.muted(), suppress(Halt, Exception):
            compute()

    # {% if %} and {% for %}

    def truth(self, value: object) -> bool:
        return bool(value)

    def items(self, values: Any, shape: Shape) -> list[Any]:
        return [_unpacked(value, shape) for value in values]

    def undecided(self, place: Place, compute: Lazy) -> bool:
        """Computes a block's test or items, for `decided` to give, and says whether they are unknown."""
        self._decided = self.guard(place, compute)
        return isinstance(self._decided, Unknown)

    def decided(self) -> Any:
        return self._decided

    def skipped(self) -> Markup:
        return Markup(self.printer.placeholder(self._decided) + "\n")

    def keeps(self, place: Place, compute: Lazy) -> bool:
        """The test of {% for x in xs if test %}."""
        return self.guard(place, lambda: self.all_or_nothing(lambda: bool(compute()))) is True

    # {% call %} and {% claim %}

    def bind(self, macro: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        return functools.partial(macro, *args, **kwargs)

    def call_block(self, place: Place, bound: Lazy, caller: Callable[..., str]) -> str:
        text = self.guard(place, lambda: bound()(caller=caller))
        return self.printer.placeholder(text) if isinstance(text, Unknown) else str(text)

    def claim(self, place: Place, check: str, compute: Lazy, caller: Callable[[], str]) -> str:
        body = str(caller())
        sentence = body.rstrip()
        self._evidence = evidence = Evidence(self.printer.page.site.language)
        words = self.printer.tokens.plain(sentence)
        log = self.printer.page.reads
        verdict = self.guard(place, lambda: self.printer.embed(checked(words, check, compute, evidence, log)))
        sign = self.printer.placeholder(verdict) if isinstance(verdict, Unknown) else verdict
        _, has_lines, last_line = sentence.rpartition("\n")
        if has_lines and (closer := _BLOCK_END.match(last_line)):
            sign = f"\n{closer[1]}\n{closer[1]}{sign}"
        return sentence + sign + body[len(sentence) :]

    def witness(self, value: Any, name: str) -> Any:
        return self._evidence.witness(value, name)

    def compare(self, operands: list[Any], operators: list[str]) -> bool:
        return self._evidence.compare(operands, operators)

    # {% include %}, {% import %} and {% extends %}

    def template(self, place: Place, name: Lazy, need: str) -> Template:
        found = self.guard(place, lambda: self.includes.load(name(), place[0], need))
        if not isinstance(found, Unknown):
            self.place = place  # to blame if the file includes itself
            return found  # type: ignore[no-any-return]
        if need == "needed":
            self.give_up(found)
        return self.includes.loader.literal(self.printer.placeholder(found))

    def check_blocks(self, overrides: dict[str, int]) -> None:
        """Jinja drops a block that no parent has, with all the text in it."""
        if self._fatal is not None:
            return
        known = self.includes.blocks
        for name in overrides.keys() - known:
            message = f"The block {name!r} is not in the file that this one extends.{suggest(name, known)}"
            self.printer.report(LabError(message, self.printer.page.path, overrides[name]))

    def _explain(self, error: Exception) -> str:
        if isinstance(error, UndefinedName):
            return f"{str(error)!r} is not defined.{self._advice(str(error))}"
        if isinstance(error, LabError | jinja2.TemplateError):
            return str(error)
        return f"{type(error).__name__}: {error}"

    def _advice(self, undefined: str) -> str:
        known = self.includes.names
        if undefined in known:
            return " It is set later, or only inside a loop, block or macro."
        if self.includes.uses_live_lab:
            return suggest(undefined, known)
        has_near_name = get_close_matches(undefined, known)
        return (suggest(undefined, known) if has_near_name else "") + _WAYS_OUT


def _unpacked(value: Any, shape: Shape) -> Any:
    if isinstance(value, Undefined):
        str(value)  # raises, here and not where the name is next used
    if shape is None:
        return value
    values = [value] * len(shape) if isinstance(value, Unknown) else list(value)
    if len(values) != len(shape):
        raise LabError(f"Cannot unpack {len(values)} values into {len(shape)} names.")
    return tuple(map(_unpacked, values, shape, strict=True))
