"""Recovery data: which inputs a specialist needs to be shown."""

import numpy as np

from lab.arrays import Floats
from lab.experiments.pruning import pruned_teacher
from lab.experiments.specialist import ALL_SEEDS, groups, spec_distill, spec_eval
from lab.teacher import student, teacher
from lab.train import STUDENT_STEPS
from lab.world import TARGET, World, data, transfer_classes
from site_builder import experiment

DIETS = [
    "everything",
    "birds only",
    "birds + siblings",
    "birds + others",
    "birds + noise",
    "random inputs",
]
FRESH_WIDTH = 16
PRUNED_WIDTH = 32


def recovery_inputs(diet: str, seed: int) -> Floats:
    """A part of the transfer set, (n, inputs), chosen by the true classes."""
    world, X, rng = World(), data().transfer_X, np.random.default_rng(seed)
    y = transfer_classes(world)
    birds = X[y == TARGET]
    n = len(birds)
    parts = {
        "everything": [X],
        "birds only": [birds],
        "birds + siblings": [birds, X[np.isin(y, world.siblings(TARGET))]],
        "birds + others": [birds, rng.choice(X[y != TARGET], n, replace=False)],
        "birds + noise": [birds, rng.standard_normal(birds.shape, np.float32)],
        "random inputs": [rng.choice(X, 2 * n, replace=False)],
    }
    return np.concatenate(parts[diet])


@experiment(
    title="What should a specialist be shown?",
    grid={"diet": DIETS, "network": ["fresh", "pruned"], "seed": ALL_SEEDS},
)
def recovery_data(
    diet: str, network: str, seed: int, steps: int = STUDENT_STEPS
) -> dict[str, float]:
    """Distils the supers head on one diet, into a fresh or a pruned network."""
    Gm = groups(World())["supers"]
    if network == "fresh":
        m = student(FRESH_WIDTH, Gm.shape[1], seed)
    else:
        m = pruned_teacher(PRUNED_WIDTH, "bird", Gm, seed)
    X = recovery_inputs(diet, seed)
    spec_distill(m, teacher(), Gm, seed, None if diet == "everything" else X, steps)
    return {**spec_eval(m), "inputs": len(X)}
