"""A chart in words: its default caption, and its text for those who cannot see it."""

from site_builder.content.charts.graph import Graph
from site_builder.content.charts.grouping import Grouping, Sample
from site_builder.content.charts.options import KINDS
from site_builder.data.kinds import missing, order

SERIES_DESCRIBED = 8


def subject(grouping: Grouping) -> str:
    """Such as "Error against darts, by seed"."""
    roles, name = grouping.roles, grouping.words.name
    by = " and ".join(
        name(column) for column in dict.fromkeys(roles.color + roles.facet) if column != roles.x
    )
    against = f"{', '.join(map(name, roles.metrics))} against {name(roles.x)}"
    return f"{against}, by {by}" if by else against


def alt_text(grouping: Grouping, graph: Graph, lines: dict[str, str]) -> str:
    """`lines` holds the height of each reference line, by its name."""
    findings = _extremes(grouping) if graph.kind == "heatmap" else _ends_of_series(grouping, graph.kind)
    sentences = [f"{KINDS[graph.kind]} of {subject(grouping)}", *findings]
    sentences += [f"A line marks {name} at {height}" for name, height in lines.items()]
    return ". ".join(sentences) + "."


def _ends_of_series(grouping: Grouping, kind: str) -> list[str]:
    """Where each line starts and ends. Bars and dots have no direction, and go from lowest to highest."""
    roles, sentences = grouping.roles, []
    series = [(family, metric) for family in grouping.families for metric in roles.metrics]
    for family, metric in series[:SERIES_DESCRIBED]:
        names = [grouping.key_text(roles.facet + roles.color, family.facet + family.color)]
        if not names[0] or len(roles.metrics) > 1:
            names.append(grouping.words.name(metric))
        if drawn := _drawn(family.samples, metric, by_value=kind != "line"):
            ends = dict.fromkeys(_reading(grouping, sample, metric) for sample in (drawn[0], drawn[-1]))
            sentences.append(f"{', '.join(filter(None, names))}: {' to '.join(ends)}")
    return sentences


def _extremes(grouping: Grouping) -> list[str]:
    (metric,), keys = grouping.roles.metrics, grouping.roles.color + grouping.roles.facet
    drawn, sentences = _drawn(grouping.samples, metric, by_value=True), []
    for word, sample in (("Lowest", drawn[0]), ("Highest", drawn[-1])):
        row = grouping.key_text(keys, tuple(map(sample.rows[0].get, keys)))
        sentences.append(f"{word}: {_reading(grouping, sample, metric)}, {row}")
    return sentences


def _drawn(samples: list[Sample], metric: str, by_value: bool) -> list[Sample]:
    drawn = [sample for sample in samples if not missing(sample.cells[metric].value)]
    return sorted(drawn, key=lambda sample: order(sample.cells[metric].value)) if by_value else drawn


def _reading(grouping: Grouping, sample: Sample, metric: str) -> str:
    return f"{grouping.metric_text(sample, metric).shown} at {grouping.x_text(sample)}"
