"""A multilayer perceptron, with backpropagation written out."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.arrays import Floats


class MLP:
    """ReLU layers in float32.

    A layer is one (in + 1, out) matrix whose last row is the bias. All layers are
    views of the flat vector `params`, so an optimiser updates the whole network at
    once.
    """

    def __init__(self, sizes: Sequence[int], seed: int = 0) -> None:
        self.sizes = tuple(sizes)
        self.params: Floats = np.zeros(
            sum((i + 1) * o for i, o in pairwise(sizes)), np.float32
        )
        rng = np.random.default_rng(seed)
        for layer in self.layers:
            weights = layer[:-1]
            weights[:] = rng.standard_normal(weights.shape) * np.sqrt(2 / len(weights))

    @property
    def layers(self) -> list[Floats]:
        return self.split(self.params)

    def split(self, flat: NDArray[Any]) -> list[NDArray[Any]]:
        """A vector of one entry per parameter, as an (in + 1, out) view per layer."""
        ends = np.cumsum([(i + 1) * o for i, o in pairwise(self.sizes)])
        parts = np.split(flat, ends[:-1])
        return [
            part.reshape(-1, o) for part, o in zip(parts, self.sizes[1:], strict=True)
        ]

    @classmethod
    def from_layers(cls, layers: Sequence[Floats]) -> "MLP":
        """A model that holds a copy of these (in + 1, out) matrices."""
        m = cls([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)])
        m.params = np.concatenate([layer.ravel() for layer in layers])
        return m

    def logits(self, X: Floats) -> Floats:
        """(n, outputs) for inputs (n, in)."""
        *hidden, last = self.layers
        for layer in hidden:
            X = X @ layer[:-1]
            X += layer[-1]
            np.maximum(X, 0, out=X)
        z: Floats = X @ last[:-1] + last[-1]
        return z


def with_ones(X: Floats) -> Floats:
    """(n, in) to (n, in + 1): the constant input that a bias multiplies."""
    return np.hstack([X, np.ones((len(X), 1), X.dtype)])


class Backprop:
    """The forward and backward pass of a model, for batches of n examples.

    Examples are columns here, so that sums over a few classes run along whole rows. A
    small network spends its time on numpy's calls rather than on arithmetic, so each
    buffer and view is made once.
    """

    def __init__(self, model: MLP, n: int) -> None:
        self.grad = np.zeros_like(model.params)
        layers = zip(model.layers, model.split(self.grad), strict=True)
        self.first, *self.rest = [_Layer(layer, grad, n) for layer, grad in layers]

    def forward(self, x: Floats) -> Floats:
        """Logits (outputs, n) for inputs (in + 1, n) whose last row is ones."""
        self.first.x = x
        below = self.first
        for layer in self.rest:
            below.Wt.dot(below.x, layer.a)
            np.maximum(layer.a, layer.zeros, out=layer.a)
            below = layer
        logits: Floats = below.Wt.dot(below.x)
        return logits

    def backward(self, delta: Floats) -> Floats:
        """The gradient of all parameters, flat, from ∂L/∂logits, (outputs, n)."""
        for layer in reversed(self.rest):
            layer.x.dot(delta.T, layer.grad)
            delta = layer.weights.dot(delta, layer.delta)
            delta *= np.sign(layer.a, layer.slope)  # only where the ReLU fired
        self.first.x.dot(delta.T, self.first.grad)
        return self.grad

    def hidden(self) -> list[tuple[Floats, Floats]]:
        """After `backward`: each hidden a, and ∂L/∂a where a > 0. Both (width, n)."""
        return [(layer.a, layer.delta) for layer in self.rest]


class _Layer:
    """One layer's views and buffers for `Backprop`."""

    def __init__(self, layer: Floats, grad: Floats, n: int) -> None:
        self.Wt, self.weights, self.grad = layer.T, layer[:-1], grad
        self.x: Floats = np.ones((len(layer), n), layer.dtype)  # input, then ones
        self.a = self.x[:-1]  # the activations in it
        self.delta, self.slope, self.zeros = np.zeros((3, *self.a.shape), layer.dtype)
