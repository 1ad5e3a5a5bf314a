"""The yardstick: the teacher and the `specialist_size` sweep as a researcher would first write them.

Numpy alone, one model at a time, examples in rows, AdamW array by array, and the teacher's probabilities
computed once. It shares no code with the lab, so its table also checks the lab's.
"""

import math
from itertools import pairwise

import numpy as np

WIDTHS = [2, 4, 8, 16, 32]
SEEDS = [0, 1, 2]


def make_data():
    rng = np.random.default_rng(0)
    supers = 1.2 * rng.standard_normal((5, 12))
    classes = np.repeat(supers, 4, axis=0) + rng.standard_normal((20, 12))
    centres = classes[:, None] + 2.5 * rng.standard_normal((20, 8, 12))
    r1 = np.linalg.qr(rng.standard_normal((12, 12)))[0]
    u, _, vt = np.linalg.svd(rng.standard_normal((12, 12)))
    r2 = 1.5 * u @ vt

    def sample(n, rng):
        y = rng.choice(20, size=n)
        z = centres[y, rng.integers(0, 8, size=n)] + 1.5 * rng.standard_normal((n, 12))
        return z @ r1.T + 0.5 * np.sin(z @ r2.T), y

    reference, _ = sample(20_000, np.random.default_rng(1))
    mean, deviation = reference.mean(axis=0), reference.std(axis=0) + 1e-6
    rng = np.random.default_rng(1000)
    splits = [sample(n, rng) for n in (8_000, 20_000, 10_000)]
    return [(((x - mean) / deviation).astype(np.float32), y) for x, y in splits]


def make_model(sizes, seed):
    rng = np.random.default_rng(seed)
    shapes = list(pairwise(sizes))
    weights = [(rng.standard_normal((i, o)) * math.sqrt(2 / i)).astype(np.float32) for i, o in shapes]
    return weights, [np.zeros(o, np.float32) for _, o in shapes]


def forward(model, x):
    weights, biases = model
    activations = [x]
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        activations.append(np.maximum(activations[-1] @ w + b, 0))
    return activations, activations[-1] @ weights[-1] + biases[-1]


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def gradients(model, x, q):
    weights, _ = model
    activations, logits = forward(model, x)
    delta = (softmax(logits) - q) / len(x)
    of_weights, of_biases = [], []
    for i in reversed(range(len(weights))):
        of_weights.insert(0, activations[i].T @ delta)
        of_biases.insert(0, delta.sum(axis=0))
        if i:
            delta = (delta @ weights[i].T) * (activations[i] > 0)
    return of_weights + of_biases


def train(model, x, q, seed, steps, lr):
    weights, biases = model
    params = weights + biases
    m, v = [np.zeros_like(p) for p in params], [np.zeros_like(p) for p in params]
    rng = np.random.default_rng(seed)
    per_epoch = math.ceil(len(x) / 128)
    for t in range(steps):
        if t % per_epoch == 0:
            order = rng.permutation(len(x))
        start = t % per_epoch * 128
        batch = order[start : start + 128]
        rate = lr * 0.5 * (1 + math.cos(math.pi * t / steps))
        for i, g in enumerate(gradients(model, x[batch], q[batch])):
            m[i] = 0.9 * m[i] + 0.1 * g
            v[i] = 0.999 * v[i] + 0.001 * g * g
            update = m[i] / (1 - 0.9 ** (t + 1)) / (np.sqrt(v[i] / (1 - 0.999 ** (t + 1))) + 1e-8)
            if i < len(weights):
                update += 1e-4 * params[i]
            params[i] -= rate * update
    return model


def bird_ap(model, x, y):
    scores = softmax(forward(model, x)[1].astype(np.float64))[:, 0]
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.diff(scores[order], append=-1))
    hits = np.cumsum(y[order] == 0)[ends]
    return float(np.diff(hits, prepend=0) @ (hits / (ends + 1)) / hits[-1])


def one_hot(labels):
    return np.eye(max(labels) + 1, dtype=np.float32)[labels]


def train_teacher(x, q):
    return train(make_model([12, 256, 256, 256, 20], 0), x, q, 0, 60 * 63, 2e-3)


def train_arm(sizes, x, q):
    return [train(make_model(sizes, seed), x, q, seed, 3_000, 3e-3) for seed in SEEDS]


def main(train_teacher=train_teacher, train_arm=train_arm):
    (x, y), (unlabelled, _), test = make_data()
    teacher = train_teacher(x, one_hot(y))
    transfer = np.concatenate([x, unlabelled])
    probs = softmax(forward(teacher, transfer)[1])
    arms = {
        "generalist": (transfer, probs),
        "binary labels": (x, one_hot(np.minimum(y, 1))),
        "binary": (transfer, probs @ one_hot([min(c, 1) for c in range(20)])),
        "siblings": (transfer, probs @ one_hot([min(c, 4) for c in range(20)])),
        "supers": (transfer, probs @ one_hot([c if c < 4 else 3 + c // 4 for c in range(20)])),
    }
    print(f"teacher {bird_ap(teacher, *test):.4f}")
    print("width" + "".join(f"{head:>18}" for head in arms))
    for width in WIDTHS:
        cells = []
        for inputs, q in arms.values():
            aps = [bird_ap(model, *test) for model in train_arm([12, width, width, q.shape[1]], inputs, q)]
            cells.append(f"{np.mean(aps):.4f} +- {np.std(aps):.3f}")
        print(f"{width:>5}" + "".join(f"{cell:>18}" for cell in cells))


if __name__ == "__main__":
    main()
