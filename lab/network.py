"""What every trainable network has: layers of weights in one flat vector."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lab.arrays import Floats

CHUNK = 500  # examples in one forward pass, when there are many to score


class Passes(Protocol):
    """A network's forward and backward pass, for batches of n examples.

    Examples are columns here, so that a sum over a few classes adds whole rows.
    """

    def forward(self, x: Floats) -> Floats:
        """Logits, (outputs, n), for inputs (in + 1, n) whose last row is ones."""

    def backward(self, delta: Floats) -> Floats:
        """The gradient of all parameters, flat, from ∂L/∂logits, (outputs, n)."""


class Network(ABC):
    """Layers in float32, each an (in + 1, out) matrix whose last row is the bias.

    All layers are views of the flat vector `params`, so an optimiser updates the
    whole network at once.
    """

    def __init__(self, shapes: Sequence[tuple[int, int]], seed: int) -> None:
        """Random weights and zero biases, for layers of these (in, out) shapes."""
        self.shapes = [(n_in + 1, n_out) for n_in, n_out in shapes]
        size = sum(rows * columns for rows, columns in self.shapes)
        self.params: Floats = np.zeros(size, np.float32)
        rng = np.random.default_rng(seed)
        for layer, (n_in, n_out) in zip(self.layers, shapes, strict=True):
            layer[:-1] = rng.standard_normal((n_in, n_out)) * np.sqrt(2 / n_in)

    @abstractmethod
    def passes(self, n: int) -> Passes:
        """The forward and backward pass for batches of n examples."""

    @property
    def layers(self) -> list[Floats]:
        return self.split(self.params)

    @property
    def outputs(self) -> int:
        return self.shapes[-1][1]

    def split(self, flat: NDArray[Any]) -> list[NDArray[Any]]:
        """A vector of one entry per parameter, as a view for each layer."""
        views, start = [], 0
        for rows, columns in self.shapes:
            end = start + rows * columns
            views.append(flat[start:end].reshape(rows, columns))
            start = end
        return views

    def logits(self, X: Floats) -> Floats:
        """The outputs before the softmax, (n, outputs), for inputs (n, in)."""
        z = np.empty((len(X), self.outputs), self.params.dtype)
        for start in range(0, len(X), CHUNK):
            rows = slice(start, start + CHUNK)
            x = with_ones(X[rows]).T
            z[rows] = self.passes(x.shape[1]).forward(x).T
        return z


def with_ones(X: Floats) -> Floats:
    """(n, in) to (n, in + 1): the constant input that a bias multiplies."""
    return np.hstack([X, np.ones((len(X), 1), X.dtype)])
