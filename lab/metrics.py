"""How well a model finds the bird."""

import numpy as np

from lab.arrays import Floats, Labels, log_softmax, softmax
from lab.network import Network
from lab.world import TARGET, Data


def precision_recall(
    scores: Floats, y: Labels, target: int = TARGET
) -> tuple[Floats, Floats]:
    """Precision and recall as a threshold falls. Tied scores pass it together."""
    order = np.argsort(-scores)
    last_of_tie = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    found = np.cumsum(y[order] == target)[last_of_tie]
    return found / (last_of_tie + 1), found / found[-1]


def average_precision(scores: Floats, y: Labels, target: int = TARGET) -> float:
    """The precision at each threshold, weighted by the recall gained there."""
    precision, recall = precision_recall(scores, y, target)
    return float((precision * np.diff(recall, prepend=0)).sum())


def probabilities(m: Network, X: Floats) -> Floats:
    """(n, outputs), in float64 so that confident answers do not round into ties."""
    return softmax(m.logits(X).astype(np.float64, order="F"))


def target_ap(m: Network, d: Data) -> float:
    """The test AP of output 0's probability for "is a bird"."""
    return average_precision(probabilities(m, d.test_X)[:, 0], d.test_y)


def evaluate(m: Network, d: Data, full_space: bool = True) -> dict[str, float]:
    """The bird's AP and the size. With all classes, accuracy and log loss too."""
    scores = {"target_ap": target_ap(m, d), "params": m.params.size}
    if full_space:
        scores |= class_scores(log_softmax(m.logits(d.test_X)), d.test_y)
    return scores


def class_scores(log_p: Floats, y: Labels) -> dict[str, float]:
    """Accuracy and log loss of log probabilities, (n, classes)."""
    return {
        "accuracy": float(np.mean(log_p.argmax(axis=1) == y)),
        "log_loss": float(-log_p[np.arange(len(y)), y].mean()),
    }
