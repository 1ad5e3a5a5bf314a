"""Values that are not there: a result that is pending or has failed, and a name that is not defined."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from jinja2 import StrictUndefined, UndefinedError
from jinja2.utils import missing

from site_builder.data.progress import Progress
from site_builder.data.results import Results
from site_builder.errors import suggest


class Halt(BaseException):
    """An expression needed an Unknown's value. Not an Exception, so that no filter takes it for bad input."""

    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


class Unknown:
    """What is calculated from it is unknown too, so an expression goes on to make all of its requests."""

    def __init__(self, progress: Progress | None = None, block: bool = False) -> None:
        self._progress, self._block = progress, block  # without progress, it has failed

    def __getattr__(self, name: str) -> Unknown:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def _same(self, *args: object, **kwargs: object) -> Any:
        return self

    def _halt(self, *args: object) -> NoReturn:
        raise Halt(self)

    __call__ = __getitem__ = __neg__ = __pos__ = __abs__ = __round__ = _same
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _same
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _same
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _same
    __bool__ = __iter__ = __len__ = __contains__ = __hash__ = _halt
    __str__ = __repr__ = __format__ = __float__ = __int__ = __index__ = _halt


def contagious(function: Callable[..., Any]) -> Callable[..., Any]:
    """A filter or test whose answer is unknown when an argument is."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if isinstance(value, Unknown):
                return value
        return function(*args, **kwargs)

    return call


class UndefinedName(UndefinedError):
    """Its message is the name."""


class Undefined(StrictUndefined):
    def _fail_with_undefined_error(self, *args: Any, **kwargs: Any) -> NoReturn:
        owner, name = self._undefined_obj, self._undefined_name
        if self._undefined_hint or not isinstance(name, str):
            raise UndefinedError(f"{self._undefined_message}.")
        if owner is missing:
            raise UndefinedName(name)
        if isinstance(owner, Results) and name in owner.metrics + owner.parameters:
            raise UndefinedError(f'{name!r} is a column of {owner}. Use .mean("{name}") or .value("{name}").')
        kind = "Results" if isinstance(owner, Results) else type(owner).__name__
        known = owner if isinstance(owner, Mapping) else [each for each in dir(owner) if each[0] != "_"]
        raise UndefinedError(f"This {kind} has no {name!r}.{suggest(name, map(str, known))}")

    # Jinja binds these to its own method, and would print "Undefined" for the last two.
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _fail_with_undefined_error
    __truediv__ = __rtruediv__ = __pow__ = __neg__ = __call__ = __getitem__ = _fail_with_undefined_error
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = __hash__ = _fail_with_undefined_error
    __iter__ = __len__ = __bool__ = __str__ = __repr__ = __format__ = _fail_with_undefined_error
