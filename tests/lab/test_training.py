import pickle

import numpy as np
import pytest

from lab.arrays import one_hot, softmax
from lab.experiments.distillation import group_first
from lab.experiments.specialist import groups
from lab.model import MLP
from lab.optimiser import WEIGHT_DECAY, AdamW
from lab.train import CE, KD, FixedSource, batches, train
from lab.world import World
from tests.benchmarks import plain_script


@pytest.mark.parametrize("n", [50, 256, 300])
def test_the_fast_loop_takes_the_same_steps_as_the_plain_script(n):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((n, 12), np.float32), rng.integers(0, 3, n)
    fast = train(MLP([12, 8, 8, 3], seed=4), FixedSource(X, y), CE(), seed=4, steps=120)
    plain = plain_script.train(plain_script.make_model([12, 8, 8, 3], 4), X, one_hot(y, 3), 4, 120, 3e-3)
    for layer, weights, biases in zip(fast.layers, *plain, strict=True):
        np.testing.assert_allclose(layer, np.vstack([weights, biases]), atol=1e-4)


def test_decay_shrinks_weights_and_spares_biases():
    m = MLP([2, 3, 2])
    m.params[:] = 1
    AdamW(m).step(np.zeros_like(m.params), lr=100)
    for layer in m.layers:
        np.testing.assert_allclose(layer[:-1], 1 - 100 * WEIGHT_DECAY)
        np.testing.assert_array_equal(layer[-1], 1)


def test_each_epoch_shows_every_example_once_in_a_new_order():
    X = np.arange(300.0)[:, None]
    stream = batches(X, -X, seed=0)
    epochs = [[next(stream) for _ in range(3)] for _ in range(2)]
    assert [x.shape[1] for x, _ in epochs[0]] == [128, 128, 44]
    assert all(np.array_equal(q, -x) for x, q in epochs[0])
    first, second = (np.hstack([x for x, _ in epoch])[0].tolist() for epoch in epochs)
    assert first != second
    assert sorted(first) == sorted(second) == list(range(300))


def test_a_stored_model_goes_on_training_like_the_original():
    source = FixedSource(np.eye(4, dtype=np.float32), np.array([0, 1, 0, 1]))
    original = MLP([4, 5, 2])
    stored = pickle.loads(pickle.dumps(original))
    for m in (original, stored):
        train(m, source, CE(), seed=0, steps=300, lr=0.02)
    np.testing.assert_array_equal(stored.params, original.params)
    np.testing.assert_array_equal(stored.logits(source.X).argmax(axis=1), source.answers)


def test_each_head_puts_every_class_in_one_group_and_the_bird_alone():
    matrices = groups(World())
    assert {head: G.argmax(axis=1).tolist() for head, G in matrices.items()} == {
        "binary": [0] + [1] * 19,
        "siblings": [0, 1, 2, 3] + [4] * 16,
        "supers": [0, 1, 2, 3] + [4] * 4 + [5] * 4 + [6] * 4 + [7] * 4,
    }
    for G in matrices.values():
        np.testing.assert_array_equal(G, one_hot(G.argmax(axis=1), G.argmax(axis=1).max() + 1))


def test_a_high_temperature_tends_to_the_groups_sizes_unless_they_are_merged_first():
    logits, G = np.random.default_rng(0).standard_normal((1, 20)), groups(World())["binary"]
    np.testing.assert_allclose(KD(1e6, group=G)._teacher_probs(logits), [[0.05, 0.95]], atol=1e-5)
    np.testing.assert_allclose(KD(1e6)._teacher_probs(group_first(logits, G)), [[0.5, 0.5]], atol=1e-5)
    np.testing.assert_allclose(KD(1)._teacher_probs(group_first(logits, G)), softmax(logits) @ G, atol=1e-6)


def test_huge_logits_do_not_overflow():
    np.testing.assert_array_equal(softmax(np.array([[1e4, 0], [-1e4, -1e4]])), [[1, 0], [0.5, 0.5]])
