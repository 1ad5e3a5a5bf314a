import numpy as np
import pytest
from scipy.signal import correlate

from lab.arrays import one_hot
from lab.experiments.specialist import grouping, spec_distill
from lab.network import with_ones
from lab.photos.convnet import ConvNet
from lab.teacher import Teacher
from lab.train import KD, FixedSource
from tests.lab.gradients import finite_differences


def network_in_double_precision(width, outputs):
    m = ConvNet(width, outputs, seed=0)
    m.params = np.random.default_rng(1).normal(0, 0.3, m.params.size)
    return m


def random_images(n, side):
    return np.random.default_rng(2).integers(0, 256, (n, 3 * side * side), np.uint8)


@pytest.mark.parametrize(("width", "outputs", "side"), [(1, 2, 32), (2, 10, 16)])
def test_backpropagation_matches_finite_differences(width, outputs, side):
    m, X, loss = network_in_double_precision(width, outputs), random_images(3, side), KD(T=1)
    q = np.random.default_rng(3).dirichlet(np.ones(outputs), len(X)).T
    net = m.passes(len(X))
    gradient = net.backward(loss.gradient(net.forward(with_ones(X).T), q))
    expected = finite_differences(lambda: loss.value(m.logits(X).T, q), m.params)
    assert all(np.abs(layer).max() > 1e-3 for layer in m.split(expected))
    np.testing.assert_allclose(gradient, expected, atol=1e-7)


def test_the_forward_pass_is_scipys_correlation_at_every_second_pixel():
    m, X = network_in_double_precision(2, 3), random_images(1, 32)
    *kernels, head = m.layers
    a = X.reshape(3, 32, 32).transpose(1, 2, 0) / 64 - 2
    for W in kernels:
        padded = np.pad(a, [(1, 1), (1, 1), (0, 0)])
        maps = [correlate(padded, w[:-1].reshape(3, 3, -1), "valid") + w[-1] for w in W.T]
        a = np.maximum(np.dstack(maps)[::2, ::2], 0)
    np.testing.assert_allclose(m.logits(X)[0], a.mean(axis=(0, 1)) @ head[:-1] + head[-1])


def test_spec_distill_teaches_it_to_tell_stripes_from_no_stripes():
    X, y = random_images(150, 8), np.arange(150) % 3
    X.reshape(150, 3, 8, 8)[y == 0, :, ::2] = 0
    t = Teacher(None, FixedSource(X, 9 * one_hot(y, 3)))
    m = spec_distill(ConvNet(2, 2, seed=0), t, grouping([0], [0] * 3), seed=0, steps=100, lr=0.01)
    np.testing.assert_array_equal(m.logits(X).argmax(axis=1) == 0, y == 0)
