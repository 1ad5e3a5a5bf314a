import numpy as np
import pytest

from lab.experiments.recovery import recovery_inputs
from lab.experiments.specialist import groups
from lab.model import MLP
from lab.prune import collapse, prune
from lab.world import World

X = np.random.default_rng(0).standard_normal((30, 12), np.float32)


@pytest.fixture
def model():
    m = MLP([12, 6, 6, 20])
    m.params += np.float32(0.1)  # biases that are not zero
    return m


def test_pruning_equals_silencing_the_worst_neurons(model):
    scores = [np.array([5, 0, 4, 1, 3, 2]), np.array([0, 1, 2, 3, 4, 5])]
    small = prune(model, scores, width=3)
    model.layers[1][[1, 3, 5]] = 0
    model.layers[2][[0, 1, 2]] = 0
    assert small.sizes == (12, 3, 3, 20)
    np.testing.assert_allclose(small.logits(X), model.logits(X), atol=1e-5)


def test_keeping_every_neuron_gives_a_separate_equal_model(model):
    copy = prune(model, [np.arange(6), np.arange(6)], width=6)
    np.testing.assert_array_equal(copy.params, model.params)
    assert not np.shares_memory(copy.params, model.params)


def test_a_collapsed_head_gives_the_mean_logit_of_each_group(model):
    z = model.logits(X)
    expected = np.column_stack([z[:, :4], z[:, 4:].mean(axis=1)])
    np.testing.assert_allclose(collapse(model, groups(World())["siblings"]).logits(X), expected, atol=1e-5)


@pytest.mark.parametrize("diet", ["birds + others", "birds + noise", "random inputs"])
def test_the_balanced_diets_are_twice_the_birds_with_no_repeats(diet):
    inputs = recovery_inputs(diet, seed=0)
    assert inputs.dtype == np.float32
    assert len(inputs) == len(np.unique(inputs, axis=0)) == 2 * len(recovery_inputs("birds only", seed=0))
