"""What a model learns from, the losses, and the lab's one training loop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lab.arrays import Floats, Labels, log_softmax, one_hot, softmax
from lab.network import Network, with_ones
from lab.optimiser import AdamW

BATCH = 128
STUDENT_STEPS = 3_000


@dataclass(frozen=True)
class FixedSource:
    """Inputs with their answers, which are computed once, before training."""

    X: Floats  # (n, inputs)
    answers: Labels | Floats  # labels, (n,), or a teacher's logits, (n, classes)


class Loss(Protocol):
    """A loss between a batch's logits z and its target probabilities q, both (K, N)."""

    def targets(self, source: FixedSource, K: int) -> Floats:
        """The target probabilities of all the source's inputs, (n, K)."""

    def value(self, z: Floats, q: Floats) -> float:
        """The mean loss of the batch."""

    def gradient(self, z: Floats, q: Floats) -> Floats:
        """∂value/∂z, (K, N)."""


class CE:
    """Cross-entropy against labels."""

    def targets(self, source: FixedSource, K: int) -> Floats:
        return one_hot(np.asarray(source.answers), K)

    def value(self, z: Floats, q: Floats) -> float:
        return float(-(q * log_softmax(z, axis=0)).sum(axis=0).mean())

    def gradient(self, z: Floats, q: Floats) -> Floats:
        """(p − q) / N"""
        p = softmax(z, axis=0)
        p -= q
        p /= z.shape[1]
        return p


class KD:
    """Distillation: T² · KL(q ‖ softmax(z / T)), where q comes from the teacher."""

    def __init__(self, T: float, group: Floats | None = None) -> None:
        self.T, self.G = T, group

    def targets(self, source: FixedSource, K: int) -> Floats:
        return self._teacher_probs(np.asarray(source.answers))

    def _teacher_probs(self, logits: Floats) -> Floats:
        """Softens first, then sums into groups: (n, classes) to (n, K)."""
        p = softmax(logits / self.T)
        return p if self.G is None else p @ self.G

    def value(self, z: Floats, q: Floats) -> float:
        log_q = np.log(np.where(q > 0, q, 1))
        log_p = log_softmax(z / self.T, axis=0)
        divergence = (q * (log_q - log_p)).sum(axis=0)
        return float(self.T**2 * divergence.mean())

    def gradient(self, z: Floats, q: Floats) -> Floats:
        """T · (p − q) / N"""
        p = softmax(z if self.T == 1 else z / self.T, axis=0)
        p -= q
        p *= self.T / z.shape[1]
        return p


def batches(X: Floats, Q: Floats, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """Endless batches, reshuffled each epoch. Rows of X and Q become columns."""
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(len(X))
        for start in range(0, len(X), BATCH):
            rows = order[start : start + BATCH]
            yield X.take(rows, 0).T, Q.take(rows, 0).T


def train(
    m: Network,
    source: FixedSource,
    loss: Loss,
    seed: int,
    steps: int | None = None,
    lr: float = 3e-3,
) -> Network:
    """Trains `m` in place. The learning rate falls along a cosine to zero."""
    steps = STUDENT_STEPS if steps is None else steps
    stream = batches(with_ones(source.X), loss.targets(source, m.outputs), seed)
    short = len(source.X) % BATCH  # the last batch of an epoch
    passes = {n: m.passes(n) for n in (BATCH, short)}
    optimiser = AdamW(m)
    for t in range(steps):
        x, q = next(stream)
        net = passes[x.shape[1]]
        grad = net.backward(loss.gradient(net.forward(x), q))
        rate = lr * (1 + math.cos(math.pi * t / steps)) / 2
        optimiser.step(grad, rate)
    return m
