"""What the pages draw that is not a result of training."""

import numpy as np
from PIL import Image

from lab.experiments.digits import N_DIGITS, digit_table
from lab.experiments.specialist import groups
from lab.sheet import contact_sheet
from lab.world import TARGET, World


def grouping_matrices() -> list[dict[str, object]]:
    """Every entry of every head's matrix, with a name for the entry's output."""
    entries: list[dict[str, object]] = []
    for head, Gm in groups(World()).items():
        for column in Gm.T:
            output = group_name(np.flatnonzero(column).tolist())
            entries += [
                {"head": head, "output": output, "class": c, "entry": int(entry)}
                for c, entry in enumerate(column)
            ]
    return entries


def group_name(classes: list[int]) -> str:
    """What to call the output that stands for these classes."""
    if len(classes) == 1:
        return "bird" if classes == [TARGET] else f"sibling {classes[0]}"
    world = World()
    supers = {world.superclass(c) for c in classes}
    return f"superclass {supers.pop()}" if len(supers) == 1 else "rest"


def digit_samples(per_digit: int) -> Image.Image:
    """The first few images of each digit, dark on light, a column per digit."""
    table = digit_table()
    ink, labels = table[:, :-1].reshape(-1, 8, 8), table[:, -1]
    grey = (255 - ink * 255 // ink.max()).astype(np.uint8)
    columns = [grey[labels == digit][:per_digit] for digit in range(N_DIGITS)]
    return contact_sheet(np.stack(columns, axis=1), zoom=6)
