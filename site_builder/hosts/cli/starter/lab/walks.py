"""An experiment is a function with a grid. Each point of the grid is one trial."""

import math
import random

from site_builder import experiment

WALKERS = 200


@experiment(
    title="How far does a random walk get?",
    grid={"steps": [10, 40, 160], "drift": [0.0, 0.2], "seed": [0, 1, 2]},
)
def random_walk(steps: int, drift: float, seed: int) -> dict[str, float]:
    """Each walker steps left or right at random, and is carried `drift` to the right."""
    rng = random.Random(seed)
    ends = [sum(rng.choice([-1, 1]) + drift for _ in range(steps)) for _ in range(WALKERS)]
    return {"distance": math.sqrt(sum(end**2 for end in ends) / WALKERS)}
