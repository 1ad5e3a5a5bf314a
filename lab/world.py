"""A synthetic world whose best possible score is known exactly.

The recipe is that of the pigeon lab, github.com/herodthegreater/pigeon (MIT).
"""

from dataclasses import dataclass

import numpy as np

from lab.arrays import Floats, Labels, softmax
from site_builder import step

N_INPUTS = 12
N_SUPERS = 5
SUPER_SIZE = 4
N_CLASSES = N_SUPERS * SUPER_SIZE
N_MODES = 8
TARGET = 0  # the bird

SUPER_SPREAD = 1.2
CLASS_SPREAD = 1.0
MODE_SPREAD = 2.5
NOISE = 1.5

N_TRAIN = 8_000
N_UNLABELLED = 20_000
N_TEST = 10_000


class World:
    """Classes of Gaussian modes in a hidden space, seen through an invertible warp."""

    def __init__(self) -> None:
        normal = np.random.default_rng(0).standard_normal
        supers = SUPER_SPREAD * normal((N_SUPERS, N_INPUTS))
        class_offsets = CLASS_SPREAD * normal((N_CLASSES, N_INPUTS))
        mode_offsets = MODE_SPREAD * normal((N_CLASSES, N_MODES, N_INPUTS))
        classes = supers.repeat(SUPER_SIZE, axis=0) + class_offsets
        self.centres = classes[:, None] + mode_offsets
        self.R1 = np.linalg.qr(normal((N_INPUTS, N_INPUTS))).Q
        U, _, Vt = np.linalg.svd(normal((N_INPUTS, N_INPUTS)))
        self.R2 = 1.5 * U @ Vt

    def superclass(self, c: int) -> int:
        return c // SUPER_SIZE

    def siblings(self, c: int) -> list[int]:
        """The other classes of `c`'s superclass."""
        return [
            k
            for k in range(N_CLASSES)
            if k != c and self.superclass(k) == self.superclass(c)
        ]

    def sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Labels]:
        """Hidden points z, (n, inputs), and their classes, (n,)."""
        y = rng.choice(N_CLASSES, size=n)
        mode = rng.integers(0, N_MODES, size=n)
        return self.centres[y, mode] + NOISE * rng.standard_normal((n, N_INPUTS)), y

    def warp(self, z: Floats) -> Floats:
        """What a model sees of z. The ripple is too gentle to merge two points."""
        x: Floats = z @ self.R1.T + 0.5 * np.sin(z @ self.R2.T)
        return x

    def posterior(self, z: Floats) -> Floats:
        """The exact probability of each class, (n, classes), by Bayes' rule."""
        centres = self.centres.reshape(-1, N_INPUTS)
        # −|z − centre|² / 2σ², less the |z|² that all modes share
        log_density = (z @ centres.T - 0.5 * (centres**2).sum(axis=1)) / NOISE**2
        by_mode = softmax(log_density).reshape(len(z), N_CLASSES, N_MODES)
        return np.asarray(by_mode.sum(axis=2))


@dataclass(frozen=True)
class Data:
    """Inputs, (n, inputs), and labels, (n,), to learn from and to be scored on."""

    X: Floats
    y: Labels
    unlabelled_X: Floats
    test_X: Floats
    test_y: Labels

    @property
    def transfer_X(self) -> Floats:
        """All that a teacher is asked about: labelled inputs, then unlabelled."""
        return np.concatenate([self.X, self.unlabelled_X])


def hidden_splits(world: World) -> list[tuple[Floats, Labels]]:
    """The labelled, unlabelled and test points before the warp, with their classes."""
    rng = np.random.default_rng(1000)
    return [world.sample(n, rng) for n in (N_TRAIN, N_UNLABELLED, N_TEST)]


def transfer_classes(world: World) -> Labels:
    """The true classes of the transfer set. No student is trained on them."""
    (_, labelled), (_, unlabelled), _ = hidden_splits(world)
    return np.concatenate([labelled, unlabelled])


@step
def data() -> Data:
    """The three splits as models see them: warped, standardised, in float32."""
    world = World()
    reference = world.warp(world.sample(20_000, np.random.default_rng(1))[0])
    mean, deviation = reference.mean(axis=0), reference.std(axis=0) + 1e-6

    def observe(z: Floats) -> Floats:
        return np.asarray((world.warp(z) - mean) / deviation, np.float32)

    (z, y), (unlabelled_z, _), (test_z, test_y) = hidden_splits(world)
    return Data(observe(z), y, observe(unlabelled_z), observe(test_z), test_y)
