"""The heads comparison on photographs. It takes minutes, so it is recorded."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.experiments.specialist import distill, grouping, lookalikes, spec_distill
from lab.metrics import average_precision, evaluate, probabilities
from lab.model import MLP
from lab.network import Network
from lab.photos import cifar
from lab.photos.convnet import ConvNet
from lab.photos.resnet import STAGES
from lab.photos.teacher import backbone_sizes, features, photo_teacher, teacher_for
from lab.teacher import Teacher
from lab.train import CE, FixedSource, train
from lab.world import TARGET
from site_builder import experiment, step

N_CLASSES = len(cifar.CLASSES)
N_SIBLINGS = 3
OUTPUTS = {
    "generalist": N_CLASSES,
    "binary": 2,
    "binary labels": 2,
    "siblings": N_SIBLINGS + 2,
}
WIDTHS = [2, 4, 8, 16]
SEEDS = range(6)
RATE = 0.01
CUT_STEPS, SCRATCH_STEPS, LONG_STEPS = 1_500, 1_000, 3_000
LONG_WIDTH = 8


@step
def bird_siblings() -> list[int]:
    """The classes that the teacher finds most like the labelled birds."""
    d = features(STAGES[-1])
    logits = photo_teacher().model.logits(d.X[d.y == TARGET])
    return lookalikes(logits, TARGET, N_SIBLINGS)


def teach(m: Network, t: Teacher, head: str, seed: int, steps: int) -> Network:
    """Distils any network, with the functions of the toy world."""
    if head == "generalist":
        return distill(m, t, seed, steps=steps, lr=RATE)
    apart = [TARGET, *bird_siblings()] if head == "siblings" else [TARGET]
    Gm = grouping(apart, rest=[0] * N_CLASSES)
    return spec_distill(m, t, Gm, seed, steps=steps, lr=RATE)


@experiment(
    title="Students on a cut ResNet",
    grid=[
        {
            "stage": STAGES,
            "width": WIDTHS,
            "head": ["generalist", "binary"],
            "seed": SEEDS,
        },
        {
            "stage": [3],
            "width": WIDTHS,
            "head": ["binary labels", "siblings"],
            "seed": SEEDS,
        },
    ],
)
def photo_cut(stage: int, width: int, head: str, seed: int) -> dict[str, float]:
    """A small MLP that reads the ResNet's channel means after one stage."""
    d = features(stage)
    m = MLP([d.X.shape[1], width, width, OUTPUTS[head]], seed)
    if head == "binary labels":
        source = FixedSource(d.X, np.where(d.y == TARGET, 0, 1))
        train(m, source, CE(), seed, CUT_STEPS, RATE)
    else:
        t = teacher_for(d.transfer_X, images=np.arange(len(d.transfer_X)))
        teach(m, t, head, seed, CUT_STEPS)
    return evaluate(m, d, full_space=False)


def as_rows(images: cifar.Images) -> NDArray[Any]:
    """(n, 3, 32, 32) to (n, pixels), the form in which every network takes inputs."""
    return images.reshape(len(images), -1)


def from_scratch(
    width: int, head: str, seed: int, steps: int, n: int | None = None
) -> dict[str, float]:
    """Trains a ConvNet on the first n transfer images, or all, and their mirrors."""
    images, y = cifar.load(cifar.TRANSFER)
    images, y = images[:n], y[:n]
    test_images, test_y = cifar.load(cifar.TEST)
    mirrored = images[..., ::-1]
    X = as_rows(np.concatenate([images, mirrored]))
    t = teacher_for(X, images=np.tile(np.arange(len(images)), 2))
    m = teach(ConvNet(width, OUTPUTS[head], seed), t, head, seed, steps)
    test_scores = probabilities(m, as_rows(test_images))[:, TARGET]
    training_scores = probabilities(m, as_rows(images))[:, TARGET]
    return {
        "target_ap": average_precision(test_scores, test_y),
        "training_ap": average_precision(training_scores, y),
        "params": m.params.size,
    }


@experiment(
    title="Students that start from the pixels",
    grid={"width": WIDTHS, "head": ["generalist", "binary"], "seed": SEEDS},
)
def photo_scratch(width: int, head: str, seed: int) -> dict[str, float]:
    """A tiny convolutional network, with nothing pretrained in it."""
    return from_scratch(width, head, seed, SCRATCH_STEPS)


@experiment(
    title="Longer training, on fewer or more images",
    grid={
        "images": [2_500, 10_000],
        "head": ["generalist", "binary"],
        "seed": range(4),
    },
)
def photo_overfit(images: int, head: str, seed: int) -> dict[str, float]:
    """One size of network, trained for long enough to learn its images by heart."""
    return from_scratch(LONG_WIDTH, head, seed, LONG_STEPS, images)


@experiment(title="The teacher of photographs")
def photo_baseline() -> dict[str, object]:
    """The teacher's scores, and the facts about it and the data that the page uses."""
    d = features(STAGES[-1])
    return {
        **evaluate(photo_teacher().model, d),
        "backbone": backbone_sizes(),
        "siblings": [cifar.CLASSES[c] for c in bird_siblings()],
        "chance": float(np.mean(d.test_y == TARGET)),
        "transfer_images": len(d.transfer_X),
        "test_images": len(d.test_X),
    }
