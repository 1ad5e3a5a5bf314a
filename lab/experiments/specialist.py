"""Specialist heads: students that keep the bird and merge the other classes."""

import numpy as np

from lab.arrays import Floats, one_hot
from lab.metrics import evaluate
from lab.network import Network
from lab.teacher import Teacher, student, teacher
from lab.train import CE, KD, FixedSource, train
from lab.world import N_CLASSES, TARGET, World, data
from site_builder import experiment

TITLE = "How small can a one-class specialist be?"
HEADS = ["generalist", "binary labels", "binary", "siblings", "supers"]
WIDTHS = [2, 4, 8, 16, 32]
SEEDS = [0, 1, 2]
MORE_SEEDS = [3, 4, 5]  # with three alone, most intervals are too wide to tell
ALL_SEEDS = SEEDS + MORE_SEEDS


def groups(world: World) -> dict[str, Floats]:
    """For each head, a (classes, K) matrix with a 1 where a class joins a group."""
    family = [TARGET, *world.siblings(TARGET)]
    by_super = [world.superclass(c) for c in range(N_CLASSES)]
    return {
        "binary": grouping(apart=[TARGET], rest=[0] * N_CLASSES),
        "siblings": grouping(apart=family, rest=[0] * N_CLASSES),
        "supers": grouping(apart=family, rest=by_super),
    }


def grouping(apart: list[int], rest: list[int]) -> Floats:
    """A column for each class in `apart`. Others share one if `rest[c]` is equal."""
    keys = np.array(rest) + len(apart)
    keys[apart] = np.arange(len(apart))
    distinct, columns = np.unique(keys, return_inverse=True)
    return one_hot(columns, len(distinct))


def lookalikes(logits: Floats, target: int, n: int) -> list[int]:
    """The n other classes with the highest mean logit on examples of `target`."""
    ranked = np.argsort(-logits.mean(axis=0))
    return [int(c) for c in ranked if c != target][:n]


def spec_distill(
    m: Network,
    t: Teacher,
    Gm: Floats,
    seed: int,
    X: Floats | None = None,
    steps: int | None = None,
    lr: float = 3e-3,
) -> Network:
    """Trains the K-output student `m` to match teacher `t`, grouped by `Gm`."""
    source = t.ask(X)  # the whole transfer set, unless given X
    loss = KD(T=1, group=Gm)
    return train(m, source, loss, seed, steps, lr)


def spec_eval(m: Network) -> dict[str, float]:
    """The bird's AP and the size. Accuracy over all classes no longer exists."""
    return evaluate(m, data(), full_space=False)


def distill(
    m: Network,
    t: Teacher,
    seed: int,
    X: Floats | None = None,
    steps: int | None = None,
    lr: float = 3e-3,
) -> Network:
    """Trains student `m` to match teacher `t` on every class."""
    return train(m, t.ask(X), KD(T=1), seed, steps, lr)


def train_student(
    width: int, head: str, seed: int, steps: int | None = None
) -> Network:
    """A trained student of one of the kinds in HEADS."""
    if head == "generalist":
        return distill(student(width, N_CLASSES, seed), teacher(), seed, steps=steps)
    if head == "binary labels":
        d = data()
        source = FixedSource(d.X, np.where(d.y == TARGET, 0, 1))
        return train(student(width, 2, seed), source, CE(), seed, steps)
    Gm = groups(World())[head]
    m = student(width, Gm.shape[1], seed)
    return spec_distill(m, teacher(), Gm, seed, steps=steps)


@experiment(
    title=TITLE,
    grid={"width": WIDTHS, "head": HEADS, "seed": SEEDS},
)
def specialist_size(width: int, head: str, seed: int) -> dict[str, float]:
    """Every kind of student at every width, on the full budget."""
    return spec_eval(train_student(width, head, seed))


@experiment(
    title=TITLE,
    grid={"width": WIDTHS, "head": HEADS, "seed": MORE_SEEDS},
)
def specialist_repeats(width: int, head: str, seed: int) -> dict[str, float]:
    """Pages add these to `specialist_size`, whose seeds are the pigeon lab's."""
    return specialist_size(width, head, seed)


@experiment(
    title="The lottery of tiny students",
    grid={"width": [2], "head": ["binary"], "seed": range(16)},
)
def seed_lottery(width: int, head: str, seed: int) -> dict[str, float]:
    """The narrowest binary student, from many sets of random weights."""
    return spec_eval(train_student(width, head, seed))
