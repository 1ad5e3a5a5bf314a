"""AdamW on a model's flat parameter vector."""

import math

import numpy as np

from lab.arrays import Floats
from lab.model import MLP

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
WEIGHT_DECAY = 1e-4


class AdamW:
    """Adam with decoupled decay on the weights, and none on the biases.

    `m` and `v` are decayed sums rather than means. The factors that turn them into
    Adam's bias-corrected means are scalars, so they cost no pass over the parameters.
    """

    def __init__(self, model: MLP) -> None:
        self.params, self.t = model.params, 0
        self.m, self.v = np.zeros((2, model.params.size), np.float32)
        self.biases = np.concatenate(
            [layer[-1] for layer in model.split(np.arange(model.params.size))]
        )
        # Numpy multiplies by an array sooner than by a Python number.
        self.beta1 = np.array(BETA1, np.float32)
        self.beta2 = np.array(BETA2, np.float32)

    def step(self, grad: Floats, lr: float) -> None:
        """params ← (1 − lr · decay) · params − lr · m̂ / (√v̂ + ε). Overwrites `grad`."""
        self.t += 1
        m, v, params = self.m, self.v, self.params
        m *= self.beta1
        m += grad
        v *= self.beta2
        v += np.square(grad, grad)
        to_mean = (1 - BETA1) / (1 - BETA1**self.t)
        to_rms = math.sqrt((1 - BETA2) / (1 - BETA2**self.t))

        update = np.sqrt(v, grad)
        update += EPSILON / to_rms
        np.divide(m, update, update)
        update *= lr * to_mean / to_rms

        biases = params[self.biases]
        params *= 1 - lr * WEIGHT_DECAY
        params[self.biases] = biases
        params -= update
        if self.t % 100 == 0:
            # A dead neuron's momentum would fade into slow denormal numbers.
            m[np.abs(m) < 1e-30] = 0
