"""The filters `fmt` and `id`, and the page function `see`."""

import datetime
import math
from typing import Any

from site_builder.content.captions import CrossReference
from site_builder.content.digits import show
from site_builder.content.numbers import Formatted, Trail, measure
from site_builder.data.kinds import Interval, missing
from site_builder.errors import LabError
from site_builder.templating.page import Page
lazy from site_builder.templating.language.evaluation import Evaluation


def fmt(evaluation: Evaluation, value: Any, spec: str) -> Any:
    if missing(value):
        return measure(math.nan, Trail())
    if not isinstance(value, int | float | datetime.date | datetime.time | datetime.timedelta | Interval):
        raise LabError(f"fmt needs a number or a date, and was given {value!r:.60}.")
    if not isinstance(spec, str):
        raise LabError(f'fmt takes a format in quotes, such as ".2f", not {spec!r:.60}.')
    text = Formatted(show(value, spec, evaluation.printer.page.site.language))
    text.value, text.spec = value, spec
    return text


def give_id(evaluation: Evaluation, value: Any, id: str) -> Any:
    """Names a value as it prints, for `live-lab sync`."""
    printer = evaluation.printer
    printer.page.ids.add_value(id, printer.inline_value(value), evaluation.place)
    return value


def see(page: Page, id: str) -> CrossReference:
    """A link that reads "Figure 1" or "Table 2", to the figure or table with this id on any page."""
    return CrossReference(id)
