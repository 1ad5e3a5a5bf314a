import numpy as np
import pytest

from lab.arrays import softmax
from lab.experiments.specialist import groups
from lab.model import MLP
from lab.network import with_ones
from lab.prune import group_gradient, importance
from lab.train import CE, KD, FixedSource
from lab.world import World
from tests.lab.gradients import finite_differences

N = 7
GROUPS = groups(World())
LOSSES = {
    "CE": (CE(), 20),
    **{f"KD T={T}": (KD(T), 20) for T in (0.5, 1, 4)},
    **{f"KD T={T} {head}": (KD(T, group=G), G.shape[1]) for T in (1, 4) for head, G in GROUPS.items()},
}


def problem(loss, K):
    rng = np.random.default_rng(0)
    answers = rng.integers(0, K, N) if isinstance(loss, CE) else 3 * rng.standard_normal((N, 20))
    source = FixedSource(rng.standard_normal((N, 3)), answers)
    return source.X, loss.targets(source, K).T


def double_precision_model(sizes):
    m = MLP(sizes)
    m.params = np.random.default_rng(1).normal(0, 0.7, m.params.size)
    return m


@pytest.mark.parametrize(("loss", "K"), LOSSES.values(), ids=LOSSES)
def test_a_loss_gradient_matches_finite_differences(loss, K):
    _, q = problem(loss, K)
    z = np.random.default_rng(2).standard_normal((K, N))
    expected = finite_differences(lambda: loss.value(z, q), z)
    np.testing.assert_allclose(loss.gradient(z, q), expected, atol=1e-7)


@pytest.mark.parametrize("hidden", [(), (4,), (5, 4, 3)])
@pytest.mark.parametrize("name", ["CE", "KD T=4 supers"])
def test_backpropagation_matches_finite_differences(name, hidden):
    loss, K = LOSSES[name]
    X, q = problem(loss, K)
    m = double_precision_model([3, *hidden, K])
    net = m.passes(N)
    gradient = net.backward(loss.gradient(net.forward(with_ones(X).T), q))
    expected = finite_differences(lambda: loss.value(m.logits(X).T, q), m.params)
    np.testing.assert_allclose(gradient, expected, atol=1e-7)


def group_losses(z, y, G):
    return -np.log((G.T @ softmax(z, axis=0))[G[y].argmax(axis=1), np.arange(len(y))])


@pytest.mark.parametrize("G", [np.eye(20), *GROUPS.values()], ids=["all classes", *GROUPS])
def test_the_pruning_loss_gradient_matches_finite_differences(G):
    z, y = np.random.default_rng(3).standard_normal((20, N)), np.array([0, 0, 1, 3, 4, 11, 19])
    expected = finite_differences(lambda: group_losses(z, y, G).sum(), z)
    np.testing.assert_allclose(group_gradient(z, y, G), expected, atol=1e-7)


def test_importance_is_how_fast_each_loss_moves_as_a_neuron_fades():
    m, G, h = double_precision_model([3, 5, 4, 20]), GROUPS["binary"], 1e-7
    X, y = np.random.default_rng(4).standard_normal((N, 3)), np.array([0, 0, 1, 3, 4, 11, 19])
    before = group_losses(m.logits(X).T, y, G)
    for i, scores in enumerate(importance(m, X, y, G)):
        for neuron, score in enumerate(scores):
            faded = MLP.from_layers(m.layers)
            faded.layers[i + 1][neuron] *= 1 - h
            moved = np.abs(group_losses(faded.logits(X).T, y, G) - before).sum()
            assert score == pytest.approx(moved / h, abs=1e-4)
