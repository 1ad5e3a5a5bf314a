"""Compares a trial's metrics before and after an edit."""

import math
from collections.abc import Iterator
from typing import Any

from site_builder.data import values
from site_builder.engine.store.cache import StoredResult


def differences(before: StoredResult, after: StoredResult, tolerance: float) -> list[str]:
    """A line for each metric that differs. `tolerance` is the share by which a number may."""
    if before.failure or after.failure:
        was, now = (each.failure.name if each.failure else "a result" for each in (before, after))
        return [] if was == now else [f"it gave {was}, and now gives {now}"]
    old, new = values.loads(before.value), values.loads(after.value)
    if len(old) == len(new) == 1:
        old, new = old[0], new[0]
    return list(_compare(old, new, "", tolerance))


def _compare(old: Any, new: Any, place: str, tolerance: float) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in {**old, **new}:
            inner = f"{place}.{name}".removeprefix(".")
            if name in old and name in new:
                yield from _compare(old[name], new[name], inner, tolerance)
            else:
                yield f"{inner} is {'new' if name in new else 'gone'}"
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _compare(*pair, f"{place}[{index}]", tolerance)
    elif not _is_close(old, new, tolerance):
        yield f"{place or 'the result'} was {old!r:.60}, and is now {new!r:.60}"


def _is_close(old: Any, new: Any, tolerance: float) -> bool:
    if isinstance(old, int | float) and isinstance(new, int | float) and old != new:
        are_both_nan = math.isnan(old) and math.isnan(new)
        return are_both_nan or math.isclose(old, new, rel_tol=tolerance)
    return bool(old == new)
