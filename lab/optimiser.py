"""AdamW on a network's flat parameter vector."""

import math

import numpy as np

from lab.arrays import Floats
from lab.network import Network

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
WEIGHT_DECAY = 1e-4


class AdamW:
    """Adam, with decoupled decay on the weights and none on the biases.

    Adam keeps running means of the gradient, m̂, and of its square, v̂. Here `m` and
    `v` are running sums, and one number for each turns it into that mean.
    """

    def __init__(self, model: Network) -> None:
        self.params = model.params
        self.t = 0  # the steps taken
        self.m = np.zeros_like(model.params)
        self.v = np.zeros_like(model.params)
        self.scratch = np.empty_like(model.params)
        positions = model.split(np.arange(model.params.size))
        self.bias_positions = np.concatenate([layer[-1] for layer in positions])
        # Numpy is quicker to multiply by an array than by a Python number.
        self.beta1 = np.array(BETA1, np.float32)
        self.beta2 = np.array(BETA2, np.float32)

    def step(self, grad: Floats, lr: float) -> None:
        """params ← (1 − lr · decay) · params − lr · m̂ / (√v̂ + ε)"""
        self.t += 1
        self.accumulate(grad)
        self.decay(lr)
        self.params -= self.update(lr)

    def accumulate(self, grad: Floats) -> None:
        """m ← β₁ m + g, and v ← β₂ v + g²"""
        self.m *= self.beta1
        self.m += grad
        self.v *= self.beta2
        self.v += np.square(grad, out=self.scratch)
        if self.t % 100 == 0:
            # A dead neuron's m fades into denormal numbers, which are slow.
            self.m[np.abs(self.m) < 1e-30] = 0

    def decay(self, lr: float) -> None:
        """Shrinks the weights, and leaves the biases as they were."""
        biases = self.params[self.bias_positions]
        self.params *= 1 - lr * WEIGHT_DECAY
        self.params[self.bias_positions] = biases

    def update(self, lr: float) -> Floats:
        """lr · m̂ / (√v̂ + ε), where m̂ = to_mean · m and √v̂ = to_rms · √v"""
        to_mean = (1 - BETA1) / (1 - BETA1**self.t)
        to_rms = math.sqrt((1 - BETA2) / (1 - BETA2**self.t))
        denominator = np.sqrt(self.v, out=self.scratch)
        denominator += EPSILON / to_rms
        update: Floats = np.divide(self.m, denominator, out=self.scratch)
        update *= lr * to_mean / to_rms
        return update
