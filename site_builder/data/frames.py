"""Data frames, series and arrays as lists and dicts. No row is left out.

A library is recognised by its types' names, so that none is imported for a value that is not its own.
"""

import datetime
from collections import Counter
from collections.abc import Sequence
from typing import Any

from site_builder.data.kinds import Category, Interval, Period, identity
from site_builder.errors import LabError


def from_pandas(value: Any, what: str) -> Any:
    """A frame, a series or a scalar of pandas, one step nearer to plain data. Else `NotImplemented`."""
    if hasattr(value, "reset_index") and not hasattr(value, "dask"):
        return _frame_rows(value, what) if value.ndim == 2 else _series_items(value, what)
    kind = type(value)
    if kind.__module__.partition(".")[0] != "pandas":
        return NotImplemented
    if kind.__name__ == "Period":
        return Period(value.start_time, str(value))
    if kind.__name__ == "Interval":
        return Interval(value.left, value.right, value.closed)
    if hasattr(value, "dtype") and hasattr(value, "tolist"):  # an index or an array
        return _column(value)
    return NotImplemented


def from_numpy_time(value: Any) -> Any:
    """numpy's moments and durations, which `tolist` would give as integers. Else `NotImplemented`."""
    dtype = getattr(value, "dtype", None)
    if type(value).__module__.partition(".")[0] != "numpy" or dtype is None:
        return NotImplemented
    if dtype.kind not in "mM" and not dtype.names:
        return NotImplemented
    if value.ndim:
        return list(value)
    if dtype.names:  # a record, whose fields may be moments
        return tuple(value[name] for name in dtype.names)
    precise = value.astype(f"{dtype.kind}8[us]").item()
    if not isinstance(precise, datetime.datetime | datetime.timedelta | None):
        return str(value)  # beyond the years 1 to 9999
    if isinstance(precise, datetime.datetime) and dtype.name.endswith(("[Y]", "[M]")):
        return Period(precise, str(value))
    if isinstance(precise, datetime.datetime) and dtype.name.endswith(("[W]", "[D]")):
        return precise.date()
    return precise


def from_other_frames(value: Any) -> Any:
    """The rows of any frame, or the items of any series, that Narwhals knows. Else `NotImplemented`."""
    if not any(hasattr(type(value), name) for name in ("columns", "to_list", "to_pylist")):
        return NotImplemented
    import narwhals.stable.v2 as narwhals

    data = narwhals.from_native(value, pass_through=True, allow_series=True)
    if isinstance(data, narwhals.LazyFrame):
        data = data.collect()
    if isinstance(data, narwhals.Series):
        return _narwhals_column(data)
    if isinstance(data, narwhals.DataFrame):
        return _rows(data.columns, [_narwhals_column(column) for column in data.iter_columns()], len(data))
    return NotImplemented


def _narwhals_column(column: Any) -> list[Any]:
    import narwhals.stable.v2 as narwhals

    if isinstance(column.dtype, narwhals.Enum):
        return _ranked(column.to_list(), column.dtype.categories)
    if narwhals.is_ordered_categorical(column):
        return _ranked(column.to_list(), column.cat.get_categories().to_list())
    return list(column.to_list())


def _frame_rows(frame: Any, what: str) -> list[dict[Any, Any]]:
    """The index comes first among the columns, unless it only counts the rows."""
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise LabError(f"{what} has two columns named {repeated[0]!r}. Rename one.")
    columns = {name: _column(column) for name, (_, column) in zip(names, frame.items(), strict=True)}
    columns = _index_columns(frame.index, columns) | columns
    return _rows(list(columns), list(columns.values()), len(frame))


def _index_columns(index: Any, columns: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    if list(index.names) == [None] and list(map(identity, index)) == list(range(len(index))):
        return {}
    levels: dict[Any, list[Any]] = {}
    for position, name in enumerate(index.names):
        labels = _column(index.get_level_values(position))
        if name is None:
            name = "index" if index.nlevels == 1 else f"level_{position}"
        if identity(columns.get(name)) == identity(labels):
            continue  # a column repeats it
        while name in columns or name in levels:
            name = f"{name} (index)"
        levels[name] = labels
    return levels


def _series_items(series: Any, what: str) -> dict[Any, Any] | list[dict[Any, Any]]:
    """A dict by label. Where labels repeat, a dict would lose some, so the items become rows."""
    labels = _column(series.index)
    if len({_as_stored(label) for label in labels}) == len(labels):
        return dict(zip(labels, _column(series), strict=True))
    return _frame_rows(series.to_frame("value" if series.name is None else series.name), what)


def _as_stored(label: Any) -> Any:
    """A key that two labels share if they are one once stored, which is to the microsecond."""
    if isinstance(label, tuple):
        return tuple(map(_as_stored, label))
    if type(label).__name__ in ("Timestamp", "Timedelta"):
        return label.as_unit("us")
    return label if isinstance(label, bool) else identity(label)


def _column(column: Any) -> list[Any]:
    items: list[Any] = column.tolist()
    categories = getattr(column.dtype, "categories", None)
    return items if categories is None else _ranked(items, categories)


def _ranked(items: list[Any], categories: Sequence[Any]) -> list[Any]:
    ranked = {text: Category(text, rank) for rank, text in enumerate(categories) if isinstance(text, str)}
    return [ranked.get(item, item) if isinstance(item, str) else item for item in items]


def _rows(names: Sequence[Any], columns: Sequence[list[Any]], count: int) -> list[dict[Any, Any]]:
    if not columns:
        return [{} for _ in range(count)]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
