"""Task-aware pruning: keep the teacher's neurons that matter for the bird."""

import numpy as np

from lab.arrays import Floats
from lab.experiments.specialist import ALL_SEEDS, groups, spec_distill, spec_eval
from lab.model import MLP
from lab.prune import collapse, importance, prune
from lab.teacher import teacher
from lab.world import N_CLASSES, N_INPUTS, N_TRAIN, World, data
from site_builder import experiment, step

RANKINGS = ["bird", "all classes"]
NETWORKS = ["pruned for bird", "pruned for all classes", "fresh"]
N_CALIBRATION = 2_000
N_SLICES = N_TRAIN // N_CALIBRATION
RECOVERY_STEPS = 1_000


@step
def neuron_scores(ranking: str) -> list[list[Floats]]:
    """The importance of the teacher's neurons, on each slice of the labelled inputs."""
    d, m = data(), teacher().model
    apart = np.eye(N_CLASSES, dtype=np.float32)
    Gm = groups(World())["binary"] if ranking == "bird" else apart
    slices = [
        slice(start, start + N_CALIBRATION)
        for start in range(0, len(d.X), N_CALIBRATION)
    ]
    return [importance(m, d.X[rows], d.y[rows], Gm) for rows in slices]


def pruned_teacher(width: int, ranking: str, Gm: Floats, seed: int) -> MLP:
    """The teacher, cut to `width` and collapsed. The seed picks the scores' slice."""
    scores = neuron_scores(ranking)
    return collapse(prune(teacher().model, scores[seed % N_SLICES], width), Gm)


@experiment(
    title="What is left straight after the cut?",
    grid={
        "width": [8, 16, 32, 64, 128, 256],
        "ranking": RANKINGS,
        "seed": range(N_SLICES),
    },
)
def pruning_damage(width: int, ranking: str, seed: int) -> dict[str, float]:
    """The pruned teacher with a binary head, before any training."""
    return spec_eval(pruned_teacher(width, ranking, groups(World())["binary"], seed))


@experiment(
    title="Prune, then recover",
    grid={
        "width": [8, 16, 32],
        "network": NETWORKS,
        "head": ["binary", "supers"],
        "seed": ALL_SEEDS,
    },
)
def pruning(
    width: int, network: str, head: str, seed: int, steps: int = RECOVERY_STEPS
) -> dict[str, float]:
    """Distils a pruned teacher, or a fresh network of the same shape."""
    Gm = groups(World())[head]
    if network == "fresh":
        m = MLP([N_INPUTS, width, width, width, Gm.shape[1]], seed)
    else:
        ranking = network.removeprefix("pruned for ")
        m = pruned_teacher(width, ranking, Gm, seed)
    return spec_eval(spec_distill(m, teacher(), Gm, seed, steps=steps))
