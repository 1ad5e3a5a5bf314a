"""A small experiment, and a page on which tests call `figure` without a build."""

from itertools import product
from types import SimpleNamespace

from site_builder.data.results import Results
from site_builder.sources.memo import Memo
from site_builder.templating.page import Page, Site

GRID = [
    {"width": width, "head": head, "seed": seed}
    for width, head, seed in product([2, 8], ["binary", "full"], [0, 1])
]


def metrics(width, head, seed):
    is_full = head == "full"
    return {
        "ap": 0.5 + width / 20 - is_full / 8 + seed / 50,
        "params": width * (500 if is_full else 100),
        "seconds": width + seed / 2,
    }


SWEEP = Results("sweep", "A sweep", tuple(GRID[0]), [point | metrics(**point) for point in GRID])


def new_page(folder, **site):
    """`site` holds fields of its Site, such as `language`."""
    memo = Memo(folder, lambda: None)
    provider = SimpleNamespace(experiment=lambda name: SimpleNamespace(points=GRID), memo=memo)
    return Page(
        "index.md", provider, Site(folder, folder, lambda _, path: path, colors={"pinned": "red"}, **site)
    )
