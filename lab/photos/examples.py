"""The few photographs that the page shows."""

import numpy as np
from PIL import Image

from lab.metrics import probabilities
from lab.photos import cifar
from lab.photos.resnet import STAGES
from lab.photos.teacher import features, photo_teacher
from lab.sheet import contact_sheet
from lab.world import TARGET
from site_builder import experiment

PER_ROW = 10


@experiment(title="What the teacher takes for a bird")
def photo_examples() -> dict[str, Image.Image]:
    """Rows of test images: its surest birds, birds it misses, and false alarms."""
    images, y = cifar.load(cifar.TEST)
    p = probabilities(photo_teacher().model, features(STAGES[-1]).test_X)
    ranked = np.argsort(-p[:, TARGET])
    birds, others = ranked[y[ranked] == TARGET], ranked[y[ranked] != TARGET]
    rows = [birds[:PER_ROW], birds[-PER_ROW:], others[:PER_ROW]]
    return {"picture": contact_sheet(np.moveaxis(images[rows], 2, -1), zoom=2)}
