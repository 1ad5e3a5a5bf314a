import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits

from lab.experiments.digits import digits
from lab.experiments.world import census, predict
from lab.metrics import average_precision
from lab.world import NOISE, TARGET, World, data, hidden_splits


def test_the_birds_siblings_share_its_superclass():
    world = World()
    assert world.siblings(TARGET) == [1, 2, 3]
    assert world.siblings(6) == [4, 5, 7]
    assert [world.superclass(c) for c in (0, 3, 4, 19)] == [0, 0, 1, 4]


def test_the_splits_hold_the_reference_number_of_birds():
    assert (census()["labelled"], census()["transfer"]) == (398, 1403)


def test_inputs_are_standardised_float32():
    X = data().transfer_X
    assert (X.shape, X.dtype) == ((28_000, 12), np.float32)
    np.testing.assert_allclose(X.mean(axis=0), 0, atol=0.03)
    np.testing.assert_allclose(X.std(axis=0), 1, atol=0.03)


def test_the_posterior_is_bayes_rule_over_gaussian_modes():
    world = World()
    z, _ = world.sample(50, np.random.default_rng(5))
    density = np.array(
        [sum(multivariate_normal(mode, NOISE**2).pdf(z) for mode in modes) for modes in world.centres]
    )
    np.testing.assert_allclose(world.posterior(z), (density / density.sum(axis=0)).T, rtol=1e-8)


def test_the_warp_loses_nothing():
    world = World()
    z = hidden_splits(world)[0][0][:200]
    x, guess = world.warp(z), np.zeros_like(z)
    for _ in range(100):
        guess = (x - 0.5 * np.sin(guess @ world.R2.T)) @ world.R1
    np.testing.assert_allclose(guess, z, atol=1e-8)


def test_bayes_meets_its_reference_scores():
    p, y = predict("Bayes", seed=0), data().test_y
    assert np.mean(p.argmax(axis=1) == y) == pytest.approx(0.9734)
    assert average_precision(p[:, TARGET], y) == pytest.approx(0.999168, abs=1e-6)


def test_the_digits_are_those_of_scikit_learn_each_in_one_split():
    d, original = digits(), load_digits()
    order = np.random.default_rng(0).permutation(len(original.data))
    X, pixels = np.concatenate([d.transfer_X, d.test_X]), original.data[order]
    np.testing.assert_allclose(8 * (X - X[0]), pixels - pixels[0], atol=1e-4)
    np.testing.assert_array_equal(d.y, original.target[order][: len(d.y)])
    np.testing.assert_array_equal(d.test_y, original.target[order][-len(d.test_y) :])
