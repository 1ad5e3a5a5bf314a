"""The heads comparison on real handwriting. See lab/data/README.md for its source."""

from pathlib import Path

import numpy as np

from lab.arrays import Floats, Labels
from lab.experiments.specialist import (
    SEEDS,
    distill,
    grouping,
    lookalikes,
    spec_distill,
)
from lab.metrics import average_precision, probabilities
from lab.model import MLP
from lab.network import Network
from lab.teacher import Teacher
from lab.train import CE, FixedSource, train
from lab.world import Data
from site_builder import experiment, step

N_PIXELS = 64
N_DIGITS = 10
N_LABELLED, N_UNLABELLED = 400, 800
N_SIBLINGS = 3
TEACHER_HIDDEN = (128, 128)
STEPS, RATE = 600, 1e-2
WIDTHS = [2, 4, 8]


def digit_table() -> Labels:
    """A row per image: its pixels, from 0 to 16, then its digit."""
    return np.loadtxt(
        Path(__file__).parents[1] / "data" / "digits.csv", delimiter=",", dtype=np.int32
    )


@step
def digits() -> Data:
    """The images in a fixed random order, scaled and centred, in three splits."""
    table = np.random.default_rng(0).permutation(digit_table())
    X, y = (table[:, :-1] / 8).astype(np.float32), table[:, -1]
    test = N_LABELLED + N_UNLABELLED
    X -= X[:test].mean(axis=0)
    return Data(X[:N_LABELLED], y[:N_LABELLED], X[N_LABELLED:test], X[test:], y[test:])


@step
def digit_teacher() -> Teacher:
    """A model of all ten digits, trained on the labelled images."""
    d = digits()
    m = MLP([N_PIXELS, *TEACHER_HIDDEN, N_DIGITS], seed=0)
    train(m, FixedSource(d.X, d.y), CE(), seed=0, steps=STEPS)
    return Teacher(m, FixedSource(d.transfer_X, m.logits(d.transfer_X)))


def digit_student(width: int, outputs: int, seed: int) -> MLP:
    return MLP([N_PIXELS, width, width, outputs], seed)


@step
def digit_generalist(width: int, seed: int) -> Network:
    """One student serves all ten targets."""
    m = digit_student(width, N_DIGITS, seed)
    return distill(m, digit_teacher(), seed, steps=STEPS, lr=RATE)


def digit_groups(digit: int) -> dict[str, Floats]:
    """A digit's siblings are those that the teacher finds most like it."""
    d = digits()
    logits = digit_teacher().model.logits(d.X[d.y == digit])
    siblings = lookalikes(logits, digit, N_SIBLINGS)
    rest = [0] * N_DIGITS
    return {
        "binary": grouping([digit], rest),
        "siblings": grouping([digit, *siblings], rest),
    }


def train_for_digit(
    digit: int, width: int, head: str, seed: int
) -> tuple[Network, int]:
    """A trained student, and which of its outputs stands for the digit."""
    if head == "generalist":
        return digit_generalist(width, seed), digit
    if head == "binary labels":
        d = digits()
        source = FixedSource(d.X, np.where(d.y == digit, 0, 1))
        return train(digit_student(width, 2, seed), source, CE(), seed, STEPS, RATE), 0
    Gm = digit_groups(digit)[head]
    m = digit_student(width, Gm.shape[1], seed)
    return spec_distill(m, digit_teacher(), Gm, seed, steps=STEPS, lr=RATE), 0


@experiment(
    title="One digit against the rest",
    grid=[
        {
            "digit": range(N_DIGITS),
            "width": WIDTHS,
            "head": ["generalist", "binary"],
            "seed": SEEDS,
        },
        {
            "digit": range(N_DIGITS),
            "width": [4],
            "head": ["binary labels", "siblings"],
            "seed": SEEDS,
        },
    ],
)
def digit_heads(digit: int, width: int, head: str, seed: int) -> dict[str, float]:
    """Each digit in turn plays the bird."""
    d = digits()
    m, output = train_for_digit(digit, width, head, seed)
    ap = average_precision(probabilities(m, d.test_X)[:, output], d.test_y, digit)
    return {"target_ap": ap, "params": m.params.size}


def teacher_scores() -> dict[str, float]:
    """The teacher's size and scores over the ten targets, and the test set's size."""
    d, m = digits(), digit_teacher().model
    p = probabilities(m, d.test_X)
    return {
        "target_ap": float(
            np.mean([average_precision(p[:, c], d.test_y, c) for c in range(N_DIGITS)])
        ),
        "accuracy": float(np.mean(p.argmax(axis=1) == d.test_y)),
        "params": m.params.size,
        "test_images": len(d.test_y),
    }
