from itertools import product
from types import SimpleNamespace

import pytest

from site_builder.data.results import Results
from site_builder.sources.memo import Memo
from site_builder.templating.page import Page, Site

GRID = [
    {"width": width, "head": head, "seed": seed}
    for width, head, seed in product([2, 8], ["binary", "full"], [0, 1])
]


@pytest.fixture
def sweep():
    def metrics(width, head, seed):
        full = head == "full"
        return {
            "ap": 0.5 + width / 20 - full / 8 + seed / 50,
            "params": width * (500 if full else 100),
            "seconds": width + seed / 2,
        }

    return Results("sweep", "A sweep", tuple(GRID[0]), [point | metrics(**point) for point in GRID])


@pytest.fixture
def page(tmp_path):
    lab = SimpleNamespace(
        experiment=lambda name: SimpleNamespace(points=GRID), memo=Memo(tmp_path, lambda: None)
    )
    site = Site(tmp_path, tmp_path, lambda _, to: f"/{to}", colors={"pinned": "red"})
    return Page("index.md", lab, site)
