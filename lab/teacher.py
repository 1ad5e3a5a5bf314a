"""The large model that knows every class, and the students that learn from it."""

import math
from dataclasses import dataclass

from lab.arrays import Floats
from lab.model import MLP
from lab.train import BATCH, CE, FixedSource, train
from lab.world import N_CLASSES, N_INPUTS, data
from site_builder import step

TEACHER_HIDDEN = (256, 256, 256)
TEACHER_EPOCHS = 60


@dataclass(frozen=True)
class Teacher:
    """A trained model, with its logits for the transfer set, which students share."""

    model: MLP
    transfer: FixedSource

    def ask(self, X: Floats | None = None) -> FixedSource:
        """The inputs X, or else the transfer set, with the teacher's logits."""
        return self.transfer if X is None else FixedSource(X, self.model.logits(X))


@step(alone=True)
def teacher() -> Teacher:
    """Trained once on the labels, then asked once about every transfer input."""
    d = data()
    m = MLP([N_INPUTS, *TEACHER_HIDDEN, N_CLASSES], seed=0)
    steps = TEACHER_EPOCHS * math.ceil(len(d.X) / BATCH)
    train(m, FixedSource(d.X, d.y), CE(), seed=0, steps=steps, lr=2e-3)
    return Teacher(m, FixedSource(d.transfer_X, m.logits(d.transfer_X)))


def teacher_size() -> int:
    return teacher().model.params.size


def student(width: int, outputs: int, seed: int) -> MLP:
    """An untrained network with two hidden layers of one width."""
    return MLP([N_INPUTS, width, width, outputs], seed)
