"""Turns what lab code returns into plain values, and those to and from JSON.

Results are plain data, so a build never imports the lab or unpickles anything.
The browser runs this file too.
"""

import dataclasses
import datetime
import enum
import json
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from site_builder.data import frames
from site_builder.data.kinds import Category, Exact, Failure, Interval, Period
from site_builder.data.pictures import Picture, as_picture
from site_builder.errors import LabError

MAX_BYTES = 50_000_000
TAG = "$"  # {"$": [kind, content]} holds what JSON lacks


@dataclass(frozen=True)
class Figure:
    """A Plotly figure, as its `data` and `layout`."""

    spec: dict[str, Any]


@dataclass(frozen=True)
class _Codec:
    """How the values of one type are written as the content of a tag, and read from it."""

    type: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _iso(kind: Any) -> _Codec:
    return _Codec(kind, lambda value: value.isoformat(), kind.fromisoformat)


def _fields(kind: Any, *names: str) -> _Codec:
    return _Codec(kind, lambda value: [getattr(value, name) for name in names], lambda items: kind(*items))


_CODECS = {  # a subclass stands before its base
    "tuple": _Codec(tuple, list, tuple),
    "dict": _Codec(Mapping, lambda value: [list(pair) for pair in value.items()], dict),
    "figure": _Codec(Figure, lambda value: json.dumps(value.spec), lambda text: Figure(json.loads(text))),
    "picture": _Codec(Picture, Picture.to_json, Picture.from_json),
    "decimal": _Codec(Exact, lambda value: str(value.decimal), Exact),
    "category": _Codec(Category, lambda value: [str(value), value.rank], lambda items: Category(*items)),
    "datetime": _iso(datetime.datetime),
    "date": _iso(datetime.date),
    "time": _iso(datetime.time),
    "duration": _fields(datetime.timedelta, "days", "seconds", "microseconds"),
    "period": _fields(Period, "start", "text"),
    "interval": _fields(Interval, "left", "right", "closed"),
    "failure": _fields(Failure, "name", "message"),
}


def dumps(value: object, what: str) -> str:
    """A value as one line of JSON. `what` names it in an error."""
    try:
        text = json.dumps(_encode(value, what), separators=(",", ":"))
    except RecursionError:
        raise LabError(f"{what} holds itself, so it cannot be stored.") from None
    if len(text) > MAX_BYTES:
        raise _too_large(what)
    return text


def loads(text: str) -> Any:
    return json.loads(text, object_hook=_decode if f'"{TAG}"' in text else None)


def _too_large(what: str) -> LabError:
    return LabError(
        f"{what} is larger than {MAX_BYTES // 10**6} MB. Return a summary, and keep large values in a @step."
    )


def _encode(value: Any, what: str) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' NaT would pass for a datetime
        return None
    if isinstance(value, list | range):
        if 2 * len(value) > MAX_BYTES:
            raise _too_large(what)
        return [_encode(item, what) for item in value]
    if isinstance(value, Mapping) and TAG not in value and all(type(key) is str for key in value):
        return {key: _encode(item, f"{what}[{key!r}]") for key, item in value.items()}
    for kind, codec in _CODECS.items():
        if isinstance(value, codec.type):
            return {TAG: [kind, _encode(codec.write(value), what)]}
    return _encode(_simplify(value, what), what)


def _simplify(value: Any, what: str) -> Any:
    """One step towards plain data. Libraries are known by their methods, so that none is imported."""
    if isinstance(size := getattr(value, "size", 0), int) and 2 * size > MAX_BYTES:
        raise _too_large(what)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Decimal):
        return Exact(value) if value.is_finite() else float("nan" if value.is_nan() else value)
    if isinstance(value, numbers.Real) and not hasattr(value, "item"):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, PurePath) and not value.is_absolute():
        return value.as_posix()
    if not isinstance(value, type) and (simpler := _from_library(value, what)) is not NotImplemented:
        return simpler
    raise LabError(
        f"{what} is a {type(value).__name__}, which cannot be stored. "
        "Use numbers, text, dates, lists, dicts, arrays, data frames, pictures or Plotly figures."
    )


def _from_library(value: Any, what: str) -> Any:
    if hasattr(value, "to_plotly_json") and hasattr(value, "layout"):
        return Figure(json.loads(value.to_json()))
    if picture := as_picture(value, what):
        return picture
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if (simpler := frames.from_pandas(value, what)) is not NotImplemented:
        return simpler
    if (simpler := frames.from_numpy_time(value)) is not NotImplemented:
        return simpler
    if hasattr(value, "tolist"):  # numpy, PyTorch, JAX
        items = value.tolist()
        return float(value) if type(items) is type(value) else items  # a long double stays what it is
    if hasattr(value, "as_py"):  # a scalar of Arrow
        return value.as_py()
    return frames.from_other_frames(value)


def _decode(item: dict[str, Any]) -> Any:
    if TAG not in item:
        return item
    kind, content = item[TAG]
    if kind not in _CODECS:
        raise LabError(f"A stored value is of the kind {kind!r}, which needs a newer Live Lab. Upgrade it.")
    return _CODECS[kind].read(content)
