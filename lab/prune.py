"""Cuts a small network out of a large one, a whole neuron at a time."""

import numpy as np

from lab.arrays import Floats, Labels, softmax
from lab.model import MLP
from lab.network import with_ones


def group_gradient(z: Floats, y: Labels, Gm: Floats) -> Floats:
    """∂L/∂z, (classes, n), for L = −Σ log P(each example's own group)."""
    in_group = Gm @ Gm[y].T > 0
    return softmax(z, axis=0) - softmax(np.where(in_group, z, -np.inf), axis=0)


def importance(m: MLP, X: Floats, y: Labels, Gm: Floats) -> list[Floats]:
    """Each neuron's Σ |a · ∂L/∂a| over the examples: a vector per hidden layer."""
    net = m.passes(len(X))
    logits = net.forward(with_ones(X).T)
    net.backward(group_gradient(logits, y, Gm))
    # h.delta is ∂L/∂a wherever a is not zero.
    return [np.abs(h.a * h.delta).sum(axis=1) for h in net.hidden]


def prune(m: MLP, scores: list[Floats], width: int) -> MLP:
    """A copy of `m` with only the `width` best neurons of each hidden layer."""
    layers = m.layers
    for i, score in enumerate(scores):
        keep = np.sort(np.argsort(-score, kind="stable")[:width])
        layers[i] = layers[i][:, keep]  # the weights into these neurons
        layers[i + 1] = layers[i + 1][[*keep, -1]]  # those out of them, and the bias
    return MLP.from_layers(layers)


def collapse(m: MLP, Gm: Floats) -> MLP:
    """A copy of `m` with one output per group: the mean of its classes' columns."""
    *body, head = m.layers
    return MLP.from_layers([*body, head @ (Gm / Gm.sum(axis=0))])
