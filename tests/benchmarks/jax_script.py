"""The plain script's teacher and sweep in JAX, with `jit`, `scan`, and an arm's seeds under `vmap`."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import plain_script as plain


def logits(model, x):
    weights, biases = model
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        x = jax.nn.relu(x @ w + b)
    return x @ weights[-1] + biases[-1]


def loss(model, x, q, rows):
    """Row -1 pads an epoch's short last batch."""
    each = -(q[rows] * jax.nn.log_softmax(logits(model, x[rows]))).sum(axis=1)
    return each.mean(where=rows >= 0)


def train(model, schedule, x, q, lr):
    def step(state, now):
        (model, m, v), (t, rows) = state, now
        grad = jax.grad(loss)(model, x, q, rows)
        m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, grad)
        v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, grad)
        rate = lr * 0.5 * (1 + jnp.cos(jnp.pi * t / len(schedule)))

        def update(p, m, v):
            adam = m / (1 - 0.9 ** (t + 1)) / (jnp.sqrt(v / (1 - 0.999 ** (t + 1))) + 1e-8)
            return p - rate * (adam + 1e-4 * p * (p.ndim == 2))

        return (jax.tree.map(update, model, m, v), m, v), None

    zeros = jax.tree.map(jnp.zeros_like, model)
    return jax.lax.scan(step, (model, zeros, zeros), (jnp.arange(len(schedule)), schedule))[0][0]


train_one = jax.jit(train)
train_seeds = jax.jit(jax.vmap(train, in_axes=(0, 0, None, None, None)))


def batch_rows(n, seed, steps):
    rng, padding = np.random.default_rng(seed), -n % 128
    epochs = range(math.ceil(steps / math.ceil(n / 128)))
    orders = [np.pad(rng.permutation(n), (0, padding), constant_values=-1) for _ in epochs]
    return np.concatenate(orders).reshape(-1, 128)[:steps]


def train_teacher(x, q):
    model = plain.make_model([12, 256, 256, 256, 20], 0)
    return jax.device_get(train_one(model, batch_rows(len(x), 0, 60 * 63), x, q, 2e-3))


def train_arm(sizes, x, q):
    models = jax.tree.map(lambda *seeds: np.stack(seeds), *(plain.make_model(sizes, s) for s in plain.SEEDS))
    schedules = np.stack([batch_rows(len(x), seed, 3_000) for seed in plain.SEEDS])
    trained = jax.device_get(train_seeds(models, schedules, x, q, 3e-3))
    return [jax.tree.map(lambda stack, i=i: stack[i], trained) for i in range(len(plain.SEEDS))]


if __name__ == "__main__":
    plain.main(train_teacher, train_arm)
