"""Results as JSON. They are plain data, so a build never imports the lab or unpickles anything."""

import dataclasses
import datetime
import enum
import json
import numbers
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from site_builder.errors import LabError

MAX_BYTES = 50_000_000
TAG = "$"  # {"$": [type, content]} holds what JSON lacks


@dataclass(frozen=True)
class Figure:
    """A Plotly figure, as its `data` and `layout`."""

    spec: dict[str, Any]


def dumps(value: object, what: str) -> str:
    try:
        text = json.dumps(_encode(value, what), separators=(",", ":"))
    except RecursionError:
        raise LabError(f"{what} holds itself, so it cannot be stored.") from None
    if len(text) > MAX_BYTES:
        raise _too_large(what)
    return text


def loads(text: str) -> Any:
    return json.loads(text, object_hook=_decode) if f'{{"{TAG}":' in text else json.loads(text)


def _too_large(what: str) -> LabError:
    return LabError(
        f"{what} is larger than {MAX_BYTES // 10**6} MB. Return a summary, and keep large values in a @step."
    )


def _encode(value: Any, what: str) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, list | tuple | range):
        if 2 * len(value) > MAX_BYTES:
            raise _too_large(what)
        items = [_encode(item, what) for item in value]
        return {TAG: ["tuple", items]} if isinstance(value, tuple) else items
    if isinstance(value, Mapping):
        if TAG not in value and all(type(key) is str for key in value):
            return {key: _encode(item, f"{what}[{key!r}]") for key, item in value.items()}
        return {TAG: ["dict", [[_encode(key, what), _encode(item, what)] for key, item in value.items()]]}
    if hasattr(value, "to_plotly_json") and hasattr(value, "layout"):
        return {TAG: ["figure", value.to_json()]}
    if isinstance(value, Figure):
        return {TAG: ["figure", json.dumps(value.spec)]}
    return _encode(_simplify(value, what), what)


def _simplify(value: Any, what: str) -> Any:
    """One step towards plain data. Libraries are known by their methods, so that none is imported."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(size := getattr(value, "size", 0), int) and 2 * size > MAX_BYTES:
        raise _too_large(what)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, PurePath) and not value.is_absolute():
        return value.as_posix()
    if isinstance(value, str):
        return str.__str__(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "to_dicts"):  # polars
        return value.to_dicts()
    if hasattr(value, "reset_index"):  # pandas
        return _records(value, what) if hasattr(value, "columns") else value.to_dict()
    if isinstance(value, numbers.Real | Decimal) and not hasattr(value, "item"):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if hasattr(value, "tolist") and not isinstance(value, type):  # numpy, PyTorch, JAX
        plain = value.tolist()
        return float(value) if type(plain) is type(value) else plain
    kind = type(value).__name__
    if type(value).__module__.startswith("matplotlib"):
        kind = f"matplotlib {kind}"
    raise LabError(
        f"{what} is a {kind}, which cannot be stored. "
        "Use numbers, text, lists, dicts, arrays, data frames or Plotly figures."
    )


def _records(frame: Any, what: str) -> list[dict[Any, Any]]:
    """An index becomes a column, unless it only counts the rows."""
    counts = frame.index.names == [None] and list(frame.index) == list(range(len(frame)))
    is_repeated = all(name is not None and name in frame.columns for name in frame.index.names)
    frame = frame.reset_index(drop=counts or is_repeated, allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise LabError(f"{what} has two columns named {twice[0]!r}. Rename one.")
    return [dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None)]


def _decode(item: dict[str, Any]) -> Any:
    if TAG not in item:
        return item
    kind, content = item[TAG]
    return Figure(json.loads(content)) if kind == "figure" else {"tuple": tuple, "dict": dict}[kind](content)
