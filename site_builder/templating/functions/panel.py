"""`panel`: checks what the page asks for, and writes the element that assets/panel.js brings to life."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.content.charts.colors import styles
from site_builder.content.digits import show as shown
from site_builder.content.panels import stored
from site_builder.content.panels.controls import Control, controls_of, is_number
from site_builder.content.panels.readings import View
from site_builder.content.panels.suggestions import MAX_RUNS, Offer
from site_builder.errors import LabError, suggest
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.panel_files import ship
from site_builder.templating.page import Html, Page

FALLBACK_RUNS = 100  # in the table for readers without JavaScript

HIGH = ("high", "max")


def panel(
    page: Page,
    name: str,
    *,
    metric: str | None = None,
    best: str = "high",
    show: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
    formats: Mapping[str, str] | None = None,
    lines: Mapping[str, float] | None = None,
    x: str | None = None,
    log_x: bool = False,
    color: str | None = None,
    start: Mapping[str, Any] | None = None,
    suggestions: Mapping[str, Any] | None = None,
    live: bool = False,
    bounds: Mapping[str, Any] | None = None,
    title: str | None = None,
) -> Html:
    """Controls over an experiment's stored grid. With `live`, readers also run other values themselves."""
    _check_kinds(
        name,
        best,
        labels=labels,
        formats=formats,
        lines=lines,
        start=start,
        suggestions=suggestions,
        bounds=bounds,
    )
    show, labels, formats = [show] if isinstance(show, str) else show, labels or {}, dict(formats or {})
    experiment = page.provider.experiment(name)
    stored.check_size(experiment)
    controls = controls_of(experiment, live, bounds or {})
    results = page.provider.results(name)
    rows = stored.rows_by_run(experiment, results, controls)

    names = [*(control.name for control in controls), *results.metrics]
    _check_names(name, [*(show or ()), *formats, *filter(None, [x])], names)
    _check_names(name, filter(None, [color]), [control.name for control in controls])
    labels = {each: each.replace("_", " ") for each in names} | {key: str(labels[key]) for key in labels}
    view = stored.view_of(results, len(results.rows) > len(rows), metric, show, x, formats)
    runs = [{"texts": run, **view.reading(its_rows)} for run, its_rows in rows.items()]
    _check_axis(view.x, log_x, runs)

    offer = Offer(controls, rows.keys(), live)
    first = offer.start({p.name: p.default for p in experiment.parameters if p.has_default}, start or {})
    buttons = {str(text): offer.runs(text, asked, first) for text, asked in (suggestions or {}).items()}
    data = {
        "name": name,
        "controls": [_describe(control, labels) for control in controls],
        "start": first,
        "stored": runs,
        "suggestions": list(buttons.values()),
        "lines": _lines(lines or {}, view),
        "sign": 1 if best in HIGH else -1,
        "plot": {"x": labels[view.x], "y": labels[view.metric], "log": bool(log_x)} if view.x else None,
        "series": _series(page, controls, color),
        "maxRuns": MAX_RUNS,
        "live": ship(page, name, controls, view) if live else None,
    }
    ranked = sorted(runs, key=lambda run: _rank(run["value"], best))
    return Html(
        markup(
            "panel.html",
            data=data,
            title=str(title or experiment.title),
            columns=[labels[each] for each in (view.metric, *view.others)],
            buttons={text: all(run in rows for run in its_runs) for text, its_runs in buttons.items()},
            fallback=ranked[:FALLBACK_RUNS],
        )
    )


def _check_kinds(name: object, best: object, **dicts: object) -> None:
    if not isinstance(name, str):
        raise LabError('A panel takes the name of an experiment, as in panel("sweep").')
    if best not in (*HIGH, "low", "min"):
        raise LabError(f'`best` must be "high" or "low", not {best!r}.')
    for option, given in dicts.items():
        if not isinstance(given, Mapping | None):
            raise LabError(f"`{option}` must be a dict, not {given!r:.60}.")


def _check_names(experiment: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise LabError(f"The panel of {experiment} has no {name!r}.{suggest(str(name), known)}")


def _check_axis(x: str | None, log_x: bool, runs: Sequence[Mapping[str, Any]]) -> None:
    places = [point[0] for run in runs for point in run["points"]]
    if log_x and not x:
        raise LabError("`log_x` needs `x`, the name of what to plot against.")
    if x and not any(place > 0 or not log_x for place in places):
        raise LabError(f"{x!r} has no numbers{' above zero' if log_x else ''} to plot against.")


def _describe(control: Control, labels: Mapping[str, str]) -> dict[str, Any]:
    choices = [
        {"text": text, "label": shown(value) if isinstance(value, int) else labels.get(text, text)}
        for text, value in control.choices.items()
    ]
    return {
        "name": control.name,
        "label": labels[control.name],
        "choices": choices,
        "worded": control.is_worded,
        "whole": control.whole,
        "bounds": control.bounds,
    }


def _lines(lines: Mapping[str, float], view: View) -> list[dict[str, Any]]:
    for name, value in lines.items():
        if not is_number(value):
            raise LabError(f"The line {name!r} must be a number, not {value!r:.60}.")
    spec = view.formats.get(view.metric)
    return [{"name": str(name), "value": value, "text": shown(value, spec)} for name, value in lines.items()]


def _series(page: Page, controls: Sequence[Control], color: str | None) -> dict[str, Any] | None:
    """The control whose values get the colours that they have in the site's figures."""
    for index, control in enumerate(controls):
        worded = len(control.choices) > 1 and control.is_worded
        if control.name == color or (color is None and worded):
            palette = styles(control.choices, page.site.colors)
            return {"control": index, "colors": [style.color for style in palette.values()]}
    return None


def _rank(value: float | None, best: str) -> float:
    return math.inf if value is None else -value if best in HIGH else value
