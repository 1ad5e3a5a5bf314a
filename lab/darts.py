"""Estimates π with random darts."""

import math
import random

from site_builder import experiment


@experiment(
    title="Estimating π with random darts",
    grid={"darts": [100, 1_000, 10_000], "seed": range(5)},
)
def pi_estimate(darts: int, seed: int) -> dict[str, float]:
    """Throws darts at the unit square. A share π/4 lands in the quarter circle."""
    rng = random.Random(seed)
    hits = sum(math.hypot(rng.random(), rng.random()) < 1 for _ in range(darts))
    estimate = 4 * hits / darts
    return {"estimate": estimate, "error": abs(estimate - math.pi)}
