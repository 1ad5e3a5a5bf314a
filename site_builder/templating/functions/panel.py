"""`panel`: checks what the page asks for, and gathers it into a Panel."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from site_builder.content import digits
from site_builder.content.charts.colors import styles
from site_builder.content.panels import stored
from site_builder.content.panels.controls import TIMES, Control, controls_of
from site_builder.content.panels.panel import Coloring, Live, Panel, ReferenceLine
from site_builder.content.panels.readings import Reading, View
from site_builder.content.panels.scales import Extent
from site_builder.content.panels.suggestions import Offer
from site_builder.content.rows import listed, read
from site_builder.content.tables.ranking import goal
from site_builder.content.wording import Label
from site_builder.data.kinds import is_finite
from site_builder.errors import LabError, suggest
from site_builder.templating.page import Page

CUT_DOWN = (
    "The live panel of {name} offers only its stored runs: they come from a record, and the data or "
    "the steps' values that its trials used are not here. To have them, run `live-lab record {name} --force`."
)


def panel(
    page: Page,
    name: str,
    *,
    metric: str | None = None,
    best: str = "high",
    show: Sequence[str] | None = None,
    labels: Mapping[str, str] | None = None,
    formats: str | Mapping[str, str] | None = None,
    lines: Mapping[str, float] | None = None,
    x: str | None = None,
    log_x: bool = False,
    color: str | None = None,
    start: Mapping[str, Any] | None = None,
    suggestions: Mapping[str, Any] | None = None,
    live: bool = False,
    bounds: Mapping[str, Any] | None = None,
    title: str | None = None,
) -> Panel:
    """Controls over an experiment's stored grid. With `live`, readers also run other values themselves."""
    _check_kinds(name, lines=lines, start=start, suggestions=suggestions, bounds=bounds)
    highest_first = goal(best) is max
    experiment = page.provider.experiment(name)
    stored.check_size(experiment)
    controls = controls_of(experiment, live, bounds or {})
    results = page.provider.results(name)
    rows = stored.rows_by_run(experiment, results, controls)

    others = None if show is None else listed(show)
    parameters = [control.name for control in controls]
    _check_names(name, [*(others or ()), *filter(None, [x])], [*parameters, *results.metrics])
    _check_names(name, filter(None, [color]), parameters)
    words = page.wording(read(results, "panel"), labels, formats, results.metrics)
    has_curves = len(results.outcomes) > len(rows)
    view = stored.view_of(results, has_curves, metric, others, x, bool(log_x), words)
    readings = {run: view.reading(its_rows) for run, its_rows in rows.items()}
    references = _reference_lines(lines or {}, view)

    offer = Offer(controls, rows.keys(), live)
    defaults = {each.name: each.default for each in experiment.parameters if each.has_default}
    first = offer.start(defaults, start or {})
    buttons = {str(text): offer.runs(text, runs, first) for text, runs in (suggestions or {}).items()}
    wording = _labels(words.labels, controls, view)

    bundle = page.provider.bundle(name) if live else None
    is_cut_down = bool(live) and bundle is None
    if is_cut_down:
        page.notices.append(CUT_DOWN.format(name=name))
        controls, first = offer.stored_controls(), offer.nearest(first)
        buttons = {text: runs for text, runs in buttons.items() if set(runs) <= rows.keys()}
    return Panel(
        name=name,
        title=str(title or experiment.title),
        controls=controls,
        labels=wording,
        view=view,
        highest_first=highest_first,
        stored=readings,
        start=first,
        suggestions=buttons,
        lines=references,
        extents=_extents(view, readings.values(), references),
        coloring=_coloring(controls, color, page.colors),
        live=Live(bundle, page.provider.snapshot.root) if bundle else None,
        is_cut_down=is_cut_down,
    )


def _check_kinds(name: object, **dicts: object) -> None:
    if not isinstance(name, str):
        raise LabError('A panel takes the name of an experiment, as in panel("sweep").')
    for option, given in dicts.items():
        if not isinstance(given, Mapping | None):
            raise LabError(f"`{option}` must be a dict, not {given!r:.60}.")


def _check_names(experiment: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise LabError(f"The panel of {experiment} has no {name!r}.{suggest(str(name), known)}")


def _labels(given: Mapping[Any, Any], controls: Sequence[Control], view: View) -> dict[str, str]:
    """Only what the panel shows is looked up, so that a key which nothing uses can be reported."""
    names = [*(control.name for control in controls), view.metric, *view.others, *filter(None, [view.x])]
    choices = {
        text: digits.show(value, None, view.notation) if isinstance(value, TIMES) else text
        for control in controls
        for text, value in control.choices.items()
        if not is_finite(value)
    }
    defaults = choices | {name: name.replace("_", " ") for name in names}
    return {key: Label(given[key]) if key in given else default for key, default in defaults.items()}


def _reference_lines(lines: Mapping[str, float], view: View) -> list[ReferenceLine]:
    for name, value in lines.items():
        if not is_finite(value):
            raise LabError(f"The line {name!r} must be a number, not {value!r:.60}.")
    return [ReferenceLine(str(name), value, view.text(view.metric, value)) for name, value in lines.items()]


def _extents(view: View, readings: Iterable[Reading], lines: Sequence[ReferenceLine]) -> dict[str, Extent]:
    """All the stored runs set the axes, so that points stay put as others come and go."""
    if view.x is None:
        return {}
    points = [point for reading in readings for point in reading.points]
    if not points:
        raise LabError(f"{view.x!r} has no numbers{' above zero' if view.log_x else ''} to plot against.")
    across = [x for x, _ in points]
    up = [y for _, y in points] + [line.value for line in lines]
    return {
        "x": Extent(view.x, view.log_x, min(across), max(across)),
        "y": Extent(view.metric, False, min(up), max(up)),
    }


def _coloring(controls: Sequence[Control], color: str | None, pinned: Mapping[str, str]) -> Coloring | None:
    """Colours the control that the page names, or else the first that offers several words."""
    for index, control in enumerate(controls):
        offers_words = len(control.choices) > 1 and control.is_worded
        if control.name == color or (color is None and offers_words):
            return Coloring(index, [style.color for style in styles(control.choices, pinned).values()])
    return None
