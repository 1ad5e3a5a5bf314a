"""The pretrained network as a teacher of CIFAR-10's classes."""

import numpy as np

from lab.arrays import Floats, Labels
from lab.model import MLP
from lab.photos import cifar
from lab.photos.resnet import STAGES, ResNet18, parameters_up_to, pretrained_weights
from lab.teacher import Teacher
from lab.train import CE, FixedSource, train
from lab.world import Data
from site_builder import step

N_LABELLED = 2_000  # the first images of the transfer set
HEAD_STEPS = 300
CHUNK = 10  # images in one pass of the ResNet, so that its arrays stay in the cache


@step
def channel_means(file: str) -> dict[int, Floats]:
    """For each stage, (n, channels): what the ResNet makes of this file's images."""
    images, _ = cifar.load(file)
    network = ResNet18(pretrained_weights())
    starts = range(0, len(images), CHUNK)
    chunks = [network.channel_means(images[i : i + CHUNK]) for i in starts]
    by_stage = map(np.concatenate, zip(*chunks, strict=True))
    return dict(zip(STAGES, by_stage, strict=True))


@step
def backbone_sizes() -> list[int]:
    """For each stage, the parameters of the ResNet if it is cut there."""
    weights = pretrained_weights()
    return [parameters_up_to(stage, weights) for stage in STAGES]


@step
def features(stage: int) -> Data:
    """The standardised channel means of one stage, in three splits."""
    X, test_X = channel_means(cifar.TRANSFER)[stage], channel_means(cifar.TEST)[stage]
    mean, deviation = X.mean(axis=0), X.std(axis=0) + 1e-6
    X, test_X = (X - mean) / deviation, (test_X - mean) / deviation
    (_, y), (_, test_y) = cifar.load(cifar.TRANSFER), cifar.load(cifar.TEST)
    return Data(X[:N_LABELLED], y[:N_LABELLED], X[N_LABELLED:], test_X, test_y)


@step
def photo_teacher() -> Teacher:
    """A linear head on the ResNet's last stage, trained on the labelled images."""
    d = features(STAGES[-1])
    head = MLP([d.X.shape[1], len(cifar.CLASSES)], seed=0)
    train(head, FixedSource(d.X, d.y), CE(), seed=0, steps=HEAD_STEPS)
    return Teacher(head, FixedSource(d.transfer_X, head.logits(d.transfer_X)))


def teacher_for(X: Floats, images: Labels) -> Teacher:
    """The teacher, for a student who sees transfer image `images[i]` as `X[i]`."""
    t = photo_teacher()
    return Teacher(t.model, FixedSource(X, t.transfer.answers[images]))
