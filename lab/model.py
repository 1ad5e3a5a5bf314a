"""A multilayer perceptron, with backpropagation written out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lab.arrays import Floats
from lab.network import Network


class MLP(Network):
    """Dense layers with a ReLU between them. `sizes` runs from inputs to outputs."""

    def __init__(self, sizes: Sequence[int], seed: int = 0) -> None:
        self.sizes = tuple(sizes)
        super().__init__(list(pairwise(sizes)), seed)

    @classmethod
    def from_layers(cls, layers: Sequence[Floats]) -> MLP:
        """A model that holds a copy of these (in + 1, out) matrices."""
        inputs = len(layers[0]) - 1
        m = cls([inputs, *(layer.shape[1] for layer in layers)])
        m.params = np.concatenate([layer.ravel() for layer in layers])
        return m

    def passes(self, n: int) -> Backprop:
        return Backprop(self, n)


class Backprop:
    """The forward and backward pass of an MLP, for batches of n examples.

    A small network spends more time making arrays than on arithmetic. So each array
    is made once, and `out=` tells numpy to write a result into it.
    """

    def __init__(self, model: MLP, n: int) -> None:
        self.grad = np.zeros_like(model.params)
        self.first, *later = model.layers
        self.first_grad, *later_grads = model.split(self.grad)
        self.hidden = [
            Hidden(W, grad, n) for W, grad in zip(later, later_grads, strict=True)
        ]

    def forward(self, x: Floats) -> Floats:
        """Logits, (outputs, n), for inputs (in + 1, n) whose last row is ones."""
        self.input = x
        Wt = self.first.T
        for h in self.hidden:
            Wt.dot(x, out=h.a)  # z = Wᵀ x
            np.maximum(h.a, h.zeros, out=h.a)  # a = max(z, 0)
            Wt, x = h.Wt, h.a_and_ones
        logits: Floats = Wt.dot(x)
        return logits

    def backward(self, delta: Floats) -> Floats:
        """The gradient of all parameters, flat, from δ = ∂L/∂logits, (outputs, n)."""
        for h in reversed(self.hidden):
            h.a_and_ones.dot(delta.T, out=h.grad)  # ∂L/∂W = a δᵀ
            delta = h.weights.dot(delta, out=h.delta)  # ∂L/∂a = W δ
            delta *= np.sign(h.a, out=h.slope)  # ∂L/∂z is 0 where the ReLU was off
        self.input.dot(delta.T, out=self.first_grad)
        return self.grad


class Hidden:
    """A hidden layer's arrays for one batch, and the matrix W that reads the layer."""

    def __init__(self, W: Floats, grad: Floats, n: int) -> None:
        width = len(W) - 1
        self.Wt = W.T  # (out, width + 1)
        self.weights = W[:-1]  # (width, out), without the bias
        self.grad = grad  # ∂L/∂W
        self.a_and_ones: Floats = np.ones((width + 1, n), W.dtype)
        self.a = self.a_and_ones[:-1]  # the activations, (width, n)
        self.delta = np.empty_like(self.a)  # ∂L/∂z
        self.slope = np.empty_like(self.a)  # the ReLU's: 1 or 0
        self.zeros = np.zeros_like(self.a)  # quicker to compare with than a plain 0
