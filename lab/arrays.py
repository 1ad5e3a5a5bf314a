"""Names for the two kinds of array in the lab, and the softmax."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Labels = NDArray[np.integer[Any]]


def softmax(z: Floats, axis: int = -1) -> Floats:
    """Probabilities from logits whose classes lie along `axis`."""
    p: Floats = z - np.maximum.reduce(z, axis, keepdims=True)
    np.exp(p, out=p)
    p /= np.add.reduce(p, axis, keepdims=True)
    return p


def log_softmax(z: Floats, axis: int = -1) -> Floats:
    """The logarithm of `softmax`, finite even where that rounds to zero."""
    log_p: Floats = z - z.max(axis, keepdims=True)
    log_p -= np.log(np.exp(log_p).sum(axis, keepdims=True))
    return log_p


def one_hot(labels: Labels, classes: int) -> Floats:
    """(n,) labels as (n, classes) rows of zeros with a single one."""
    return np.eye(classes, dtype=np.float32)[labels]
