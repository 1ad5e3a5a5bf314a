"""A panel as the element that assets/panel.js brings to life."""

from dataclasses import asdict, replace
from typing import Any

from site_builder.content.panels.controls import Control
from site_builder.content.panels.panel import Coloring, Panel
from site_builder.content.panels.stored import Run
from site_builder.content.panels.suggestions import MAX_RUNS
from site_builder.renderers.html.markup import kept_markup
from site_builder.renderers.html.panel.downloads import publish
from site_builder.renderers.layout.formulas import plain, plain_words
from site_builder.renderers.output import Output
from site_builder.renderers.palette import css_color

FALLBACK_RUNS = 100  # in the table for readers without JavaScript


def panel_html(panel: Panel, output: Output) -> str:
    panel = _without_latex(panel)
    buttons = [(plain(text), set(runs) <= panel.stored.keys()) for text, runs in panel.suggestions.items()]
    return kept_markup(
        output.memo,
        "panel.html",
        data=_script_data(panel, output),
        title=panel.title,
        columns=panel.columns,
        buttons=buttons,
        is_cut_down=panel.is_cut_down,
        fallback=[_fallback_row(panel, run) for run in panel.ranking()[:FALLBACK_RUNS]],
    )


def _without_latex(panel: Panel) -> Panel:
    """A panel's scripts write text, so a formula in the author's words becomes one, such as "σ²"."""
    return replace(
        panel,
        title=plain(panel.title),
        labels={key: plain_words(text) for key, text in panel.labels.items()},
        lines=[replace(line, name=plain(line.name)) for line in panel.lines],
    )


def _script_data(panel: Panel, output: Output) -> dict[str, Any]:
    """All that the panel's scripts know."""
    return {
        "name": panel.name,
        "controls": [_control(panel, control) for control in panel.controls],
        "start": panel.start,
        "stored": [{"texts": run, **vars(reading)} for run, reading in panel.stored.items()],
        "suggestions": list(panel.suggestions.values()),
        "lines": [asdict(line) for line in panel.lines],
        "sign": 1 if panel.highest_first else -1,
        "axes": _axes(panel) or None,
        "series": panel.coloring and _series(panel.coloring),
        "notation": {"language": output.language.replace("_", "-"), "group": panel.view.notation.group},
        "maxRuns": MAX_RUNS,
        "live": panel.live and publish(panel, panel.live, output),
    }


def _control(panel: Panel, control: Control) -> dict[str, Any]:
    label = panel.labels[control.name]
    described = {
        "name": control.name,
        "label": label,
        "choices": [{"text": text, "label": panel.choice_label(control, text)} for text in control.choices],
        "worded": control.is_worded,
        "whole": control.whole,
        "bounds": control.bounds,
    }
    if control.bounds is None:
        return described
    span = panel.span(control)
    rule = f"{label} must be a {control.kind} from {span}"
    return described | {"span": span, "rule": rule, "grouped": not control.holds_years}


def _axes(panel: Panel) -> dict[str, Any]:
    return {
        letter: {"title": panel.labels[extent.name], "log": extent.log, "scale": extent.scale(panel.view)}
        for letter, extent in panel.extents.items()
    }


def _series(coloring: Coloring) -> dict[str, Any]:
    return {"control": coloring.control, "colors": [css_color(color) for color in coloring.colors]}


def _fallback_row(panel: Panel, run: Run) -> list[str]:
    settings = [panel.choice_label(control, text) for control, text in zip(panel.controls, run, strict=True)]
    return settings + panel.stored[run].cells
