"""The toy world: what it looks like, and how well it can be learned."""

import numpy as np

from lab.arrays import Floats
from lab.metrics import average_precision, class_scores, precision_recall, probabilities
from lab.model import MLP
from lab.network import Network
from lab.teacher import teacher
from lab.train import CE, FixedSource, train
from lab.world import N_CLASSES, N_INPUTS, TARGET, World, data, hidden_splits
from site_builder import experiment, step

MODELS = ["linear", "small", "teacher", "Bayes"]
SMALL_WIDTH = 16


@step
def from_labels(hidden: tuple[int, ...], seed: int) -> Network:
    """A model of all classes, trained on the labels alone."""
    d = data()
    return train(
        MLP([N_INPUTS, *hidden, N_CLASSES], seed), FixedSource(d.X, d.y), CE(), seed
    )


def predict(model: str, seed: int) -> Floats:
    """The test set's class probabilities, (n, classes), by one of MODELS."""
    if model == "Bayes":
        world = World()
        test_z, _ = hidden_splits(world)[-1]
        return world.posterior(test_z)
    if model == "teacher":
        return probabilities(teacher().model, data().test_X)
    hidden = {"linear": (), "small": (SMALL_WIDTH, SMALL_WIDTH)}[model]
    return probabilities(from_labels(hidden, seed), data().test_X)


@experiment(
    title="How hard is the world?",
    grid=[
        {"model": ["linear", "small"], "seed": [0, 1, 2]},
        {"model": ["teacher", "Bayes"], "seed": [0]},
    ],
)
def baselines(model: str, seed: int) -> dict[str, float]:
    """From a model that is too simple to the best that there can be."""
    p, y = predict(model, seed), data().test_y
    return {
        "target_ap": average_precision(p[:, TARGET], y),
        **class_scores(np.log(p), y),
    }


def curves(points: int = 50) -> list[dict[str, object]]:
    """Each model's precision as it reaches each of some evenly spaced recalls."""
    rows: list[dict[str, object]] = []
    for model in MODELS:
        precision, recall = precision_recall(
            predict(model, seed=0)[:, TARGET], data().test_y
        )
        for level in np.arange(1, points + 1) / points:
            reached = np.searchsorted(recall, level)
            rows.append(
                {"model": model, "recall": level, "precision": precision[reached]}
            )
    return rows


def projection(n: int) -> list[dict[str, object]]:
    """n birds, siblings and others, on the two directions in which birds vary most."""
    d = data()
    birds = d.test_y == TARGET
    siblings = np.isin(d.test_y, World().siblings(TARGET))
    directions = np.linalg.svd(np.cov(d.test_X[birds].T)).Vh[:2]
    directions *= np.sign(directions[:, :1])  # an SVD leaves the signs open
    kinds = {"other classes": ~birds & ~siblings, "siblings": siblings, "birds": birds}
    return [
        {"kind": kind, "x": x, "y": y}
        for kind, chosen in kinds.items()
        for x, y in (d.test_X[chosen][:n] @ directions.T).round(2).tolist()
    ]


def census() -> dict[str, float]:
    """How many birds there are. Their share is the AP of a blind guess."""
    labelled, unlabelled, test = (
        int(np.sum(y == TARGET)) for _, y in hidden_splits(World())
    )
    return {
        "labelled": labelled,
        "transfer": labelled + unlabelled,
        "chance": test / len(data().test_y),
    }
