"""The stored grid, as runs that the page carries with it."""

from collections.abc import Sequence
from typing import Any

from site_builder.content.digits import notation
from site_builder.content.panels.controls import Control
from site_builder.content.panels.readings import View
from site_builder.content.wording import Wording
from site_builder.data.experiments import Experiment
from site_builder.data.pictures import Picture
from site_builder.data.results import Results
from site_builder.data.rows import Row
from site_builder.errors import LabError, suggest

MAX_POINTS = 2_000
MAX_ROWS = 50_000
OTHER_METRICS = 3
BULKY = (list, dict, Picture)

Run = tuple[str, ...]  # a text per control


def check_size(experiment: Experiment) -> None:
    if len(experiment.points) > MAX_POINTS:
        raise LabError(
            f"{experiment.name} has {len(experiment.points):,} grid points, and a panel holds at most "
            f"{MAX_POINTS:,}. Give the panel a smaller experiment of its own."
        )


def rows_by_run(
    experiment: Experiment, results: Results, controls: Sequence[Control]
) -> dict[Run, list[Row]]:
    if len(results.rows) > MAX_ROWS:
        raise LabError(
            f"The curves of {experiment.name} have {len(results.rows):,} rows, and a panel holds at most "
            f"{MAX_ROWS:,}. Return fewer rows per trial."
        )
    if not results.outcomes:
        raise LabError(f"{experiment.name} gave no rows, so a panel has nothing to show.")
    defaults = {parameter.name: parameter.default for parameter in experiment.parameters}
    runs: dict[Run, list[Row]] = {}
    for row in results.outcomes:
        settings = defaults | {name: row[name] for name in results.parameters}
        run = tuple(control.text(settings[control.name]) for control in controls)
        runs.setdefault(run, []).append(settings | row)
    return runs


def view_of(
    results: Results,
    curves: bool,
    metric: str | None,
    others: Sequence[str] | None,
    x: str | None,
    log_x: bool,
    words: Wording,
) -> View:
    """Fills in what the page left open. The first number in a curve's rows is taken as its x."""
    numeric = [name for name in results.metrics if _is_numeric(results.column(name))]
    if curves and x is None and len(numeric) > 1:
        x = next(name for name in numeric if name != metric)
    metric = metric or next((name for name in numeric if name != x), x)
    if metric is None:
        raise LabError(f"{results.experiment} has no metric that is a number, so a panel cannot rank it.")
    if metric not in numeric:
        raise LabError(f"{results.experiment} has no numeric metric {metric!r}.{suggest(metric, numeric)}")
    if log_x and not x:
        raise LabError("`log_x` needs `x`, the name of what to plot against.")
    others = _other_metrics(results, metric, others)
    formats = {name: words.spec(name) for name in (metric, *others, x) if name}
    return View(metric, others, x, log_x, formats, notation(words.language))


def _other_metrics(results: Results, metric: str, asked: Sequence[str] | None) -> list[str]:
    """Those that the page asks for, or else the first few whose values fit in a cell."""
    bulky = {name for name in results.metrics if any(isinstance(v, BULKY) for v in results.column(name))}
    if asked is None:
        return [name for name in results.metrics if name != metric and name not in bulky][:OTHER_METRICS]
    for name in asked:
        if name in bulky:
            raise LabError(f"show: {name!r} holds lists, dicts or pictures, which fit in no cell.")
    return [name for name in asked if name != metric]


def _is_numeric(values: list[Any]) -> bool:
    kinds = {type(value) for value in values} - {type(None)}
    return bool(kinds) and all(issubclass(kind, int | float) for kind in kinds)
