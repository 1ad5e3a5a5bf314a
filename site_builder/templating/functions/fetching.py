"""The page functions that fetch from the lab: `results`, `constant` and `run`."""

from typing import Any

from site_builder.content.basis import Basis, Source
from site_builder.content.digits import year_format
from site_builder.content.measured import MeasuredResults, TracedList
from site_builder.content.numbers import Origin, Trail, measure
from site_builder.data.results import Results
from site_builder.templating.page import Page


def results(page: Page, name: str) -> Results:
    return MeasuredResults(page.provider.results(name), page.recording(name), page.reads, page.student)


def constant(page: Page, name: str) -> Any:
    value = page.provider.constant(name)
    return _sourced(page, value, name, "A constant in the code", _basis(page, name))


def run(page: Page, function: str, /, *args: Any, **kwargs: Any) -> Any:
    value = page.provider.call(function, args, kwargs)
    arguments = ", ".join([*map(repr, args), *(f"{name}={each!r}" for name, each in kwargs.items())])
    label = f"{function}({arguments:.200})"
    return _sourced(page, value, label, "Returned by this call", _basis(page, function))


def _basis(page: Page, name: str) -> Basis:
    recording = page.recording(name)
    basis = frozenset([Source(recordings=(recording,) if recording else ())])
    page.reads.note(basis)
    return basis


def _sourced(page: Page, value: Any, label: str, detail: str, basis: Basis) -> Any:
    """A number, or each number of a dict, with where it came from."""
    if isinstance(value, dict):
        return {key: _sourced(page, item, f"{label}[{key!r}]", detail, basis) for key, item in value.items()}
    if isinstance(value, list):
        return TracedList(value, basis, page.reads)
    trail = Trail((Origin(label, detail, value),), basis, calculated=False, language=page.site.language)
    return measure(value, trail, year_format(label, value))
