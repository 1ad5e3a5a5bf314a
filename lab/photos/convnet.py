"""A tiny convolutional network, with backpropagation written out.

Feature maps are (channels, height, width, n): examples come last, as in the MLP.
"""

from itertools import pairwise, product

import numpy as np

from lab.arrays import Floats
from lab.network import Network

# Where each of a 3×3 kernel's nine weights falls on a padded map, at a stride of 2.
STRIDED = [slice(offset, offset - 2 or None, 2) for offset in range(3)]
TAPS = list(product(STRIDED, STRIDED))


class ConvNet(Network):
    """Three 3×3 convolutions of stride 2, a mean over the image, and a dense head.

    The convolutions have `width`, twice and four times as many channels. An input is
    the three planes of a square image in one row, with values from 0 to 255.
    """

    def __init__(self, width: int, outputs: int, seed: int) -> None:
        channels = [3, width, 2 * width, 4 * width]
        kernels = [(len(TAPS) * c_in, c_out) for c_in, c_out in pairwise(channels)]
        super().__init__([*kernels, (channels[-1], outputs)], seed)

    def passes(self, n: int) -> ConvBackprop:
        return ConvBackprop(self, n)


class ConvBackprop:
    """The forward and backward pass of a ConvNet, for batches of n images."""

    def __init__(self, model: ConvNet, n: int) -> None:
        self.n = n
        self.grad = np.zeros_like(model.params)
        *self.kernels, self.head = model.layers
        *self.kernel_grads, self.head_grad = model.split(self.grad)

    def forward(self, x: Floats) -> Floats:
        """Logits, (outputs, n), for inputs (pixels + 1, n) whose last row is ones."""
        pixels = np.ascontiguousarray(x[:-1]).astype(self.head.dtype)
        side = round((len(pixels) / 3) ** 0.5)
        a = (pixels / 64 - 2).reshape(3, side, side, self.n)
        self.patches, self.activations = [], []
        for W in self.kernels:
            side //= 2
            patches = to_patches(a)
            a = np.maximum(W.T @ patches, 0).reshape(-1, side, side, self.n)
            self.patches.append(patches)
            self.activations.append(a)
        self.means = np.vstack([a.mean(axis=(1, 2)), np.ones(self.n, a.dtype)])
        logits: Floats = self.head.T @ self.means
        return logits

    def backward(self, delta: Floats) -> Floats:
        """The gradient of all parameters, flat, from δ = ∂L/∂logits, (outputs, n)."""
        self.head_grad[:] = self.means @ delta.T
        positions = self.activations[-1].shape[1] ** 2
        delta = (self.head[:-1] @ delta / positions)[:, None, None]  # ∂L/∂a
        for i in reversed(range(len(self.kernels))):
            a = self.activations[i]
            delta = (delta * (a > 0)).reshape(len(a), -1)  # ∂L/∂z
            self.kernel_grads[i][:] = self.patches[i] @ delta.T
            if i > 0:
                below = self.activations[i - 1]
                delta = from_patches(self.kernels[i][:-1] @ delta, below.shape)
        return self.grad


def to_patches(a: Floats) -> Floats:
    """A column for each output pixel of each image: its 3×3 patch, then a one."""
    channels, side, _, n = a.shape
    padded = np.pad(a, [(0, 0), (1, 1), (1, 1), (0, 0)])
    patches = np.empty((len(TAPS) * channels + 1, (side // 2) ** 2 * n), a.dtype)
    by_tap = patches[:-1].reshape(len(TAPS), channels, side // 2, side // 2, n)
    for tap, (rows, columns) in enumerate(TAPS):
        by_tap[tap] = padded[:, rows, columns]
    patches[-1] = 1
    return patches


def from_patches(delta: Floats, shape: tuple[int, ...]) -> Floats:
    """The gradient of `to_patches`: a pixel sums those of the patches it is in."""
    channels, side, _, n = shape
    padded = np.zeros((channels, side + 2, side + 2, n), delta.dtype)
    by_tap = delta.reshape(len(TAPS), channels, side // 2, side // 2, n)
    for tap, (rows, columns) in enumerate(TAPS):
        padded[:, rows, columns] += by_tap[tap]
    return padded[:, 1:-1, 1:-1]
