"""The one way that a number prints."""

import math

from site_builder.errors import LabError

DASH = "—"


def missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def show(value: object, spec: str | None = None) -> str:
    """A value as plain text: in a Python format, or else to four digits (0.9346, 1,538, 2e-09).

    A missing value is a dash. Strings stay as they are, even if they look like numbers.
    """
    if missing(value):
        return DASH
    if not isinstance(value, int | float) or (isinstance(value, bool) and spec is None):
        return str(value)
    if isinstance(value, float) and math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if spec is not None:
        return _formatted(value, spec)
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.0f}" if 999.95 <= abs(value) < 1e15 else f"{value:z.4g}"


def _formatted(value: float, spec: str) -> str:
    try:
        whole = spec.endswith("d") and value == int(value)  # a mean of counts is a float
        return format(int(value) if whole else value, spec)
    except (ValueError, AttributeError):
        raise LabError(
            f"{spec!r} is not a Python format for {show(value)}. Try '.2f', '.1%', ',.0f' or '.1e'."
        ) from None
