"""The two pictures that are not plots of results."""

import numpy as np
import plotly.graph_objects as go

from lab.experiments.digits import N_DIGITS, digit_table
from lab.experiments.specialist import groups
from lab.world import N_CLASSES, TARGET, World

COLOURS = {
    "binary": "var(--ll-blue)",
    "siblings": "var(--ll-green)",
    "supers": "var(--ll-purple)",
}
FAINT = "rgba(128, 128, 128, 0.14)"


def grouping_matrices() -> go.Figure:
    """Each head's matrix, transposed: a row per output, a column per class."""
    figure, row = go.Figure(), 0
    ticks: dict[int, str] = {}
    for head, Gm in groups(World()).items():
        K = Gm.shape[1]
        figure.add_annotation(
            text=f"<b>{head}</b>, K = {K}",
            x=-0.5,
            y=row,
            xanchor="left",
            showarrow=False,
        )
        rows = list(range(row + 1, row + 1 + K))
        figure.add_heatmap(
            z=Gm.T.tolist(), y=rows, name=head, colorscale=[FAINT, COLOURS[head]]
        )
        ticks |= {
            y: group_name(np.flatnonzero(column).tolist())
            for y, column in zip(rows, Gm.T, strict=True)
        }
        row += K + 2
    figure.update_traces(showscale=False, xgap=2, ygap=2, hoverinfo="skip")
    figure.update_xaxes(
        title="The teacher's class",
        tickvals=list(range(0, N_CLASSES, 4)),
        showgrid=False,
    )
    figure.update_yaxes(
        tickvals=list(ticks), ticktext=list(ticks.values()), range=[row - 1.3, -0.7]
    )
    return figure.update_yaxes(showgrid=False, zeroline=False).update_xaxes(
        zeroline=False
    )


def group_name(classes: list[int]) -> str:
    world = World()
    if len(classes) == 1:
        return "bird" if classes == [TARGET] else f"sibling {classes[0]}"
    supers = {world.superclass(c) for c in classes}
    return f"superclass {supers.pop()}" if len(supers) == 1 else "rest"


def digit_samples(per_digit: int) -> go.Figure:
    """The first few images of each digit, a column per digit."""
    table = digit_table()
    images = np.array(
        [table[table[:, -1] == digit, :-1][:per_digit] for digit in range(N_DIGITS)]
    )
    tiles = np.pad(
        images.reshape(N_DIGITS, per_digit, 8, 8), [(0, 0), (0, 0), (1, 1), (1, 1)]
    )
    sheet = tiles.transpose(1, 2, 0, 3).reshape(per_digit * 10, -1)
    ink = ["rgba(128, 128, 128, 0)", "var(--ll-ink)"]
    figure = go.Figure(
        go.Heatmap(z=sheet.tolist(), colorscale=ink, showscale=False, hoverinfo="skip")
    )
    figure.update_xaxes(visible=False)
    return figure.update_yaxes(visible=False, autorange="reversed", scaleanchor="x")
