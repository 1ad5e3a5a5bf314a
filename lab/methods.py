"""The quick run behind "Try this" on the page about specialist heads."""

from lab.experiments.specialist import HEADS, spec_eval, train_student
from site_builder import experiment

QUICK_STEPS = 1_000


@experiment(title="Train a specialist", grid={"width": [4, 8, 16, 32], "head": HEADS})
def run_specialist_head(
    width: int, head: str, seed: int = 0, steps: int = QUICK_STEPS
) -> dict[str, float]:
    """One student of the sweep, on a shorter budget."""
    return spec_eval(train_student(width, head, seed, steps))
