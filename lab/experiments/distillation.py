"""Knowledge distillation: what the temperature does, and where the gain comes from."""

import numpy as np

from lab.arrays import Floats, softmax
from lab.experiments.specialist import ALL_SEEDS, groups, spec_eval
from lab.metrics import evaluate
from lab.teacher import student, teacher
from lab.train import CE, KD, STUDENT_STEPS, FixedSource, train
from lab.world import N_CLASSES, TARGET, World, data
from site_builder import experiment

WIDTHS = [16, 32]
TEMPERATURES = [1, 4, 16]
BINARY_WIDTH = 8


def lesson_source(lesson: str) -> FixedSource:
    """The labels, or the teacher's logits for the labelled or the transfer inputs."""
    d = data()
    if lesson == "labels":
        return FixedSource(d.X, d.y)
    transfer = teacher().ask()
    if lesson == "labelled inputs":
        return FixedSource(d.X, transfer.answers[: len(d.X)])
    return transfer


@experiment(
    title="Distil a student",
    grid=[
        {
            "width": WIDTHS,
            "lesson": ["transfer set"],
            "temperature": TEMPERATURES,
            "seed": ALL_SEEDS,
        },
        {
            "width": WIDTHS,
            "lesson": ["labelled inputs", "labels"],
            "temperature": [1],
            "seed": ALL_SEEDS,
        },
    ],
)
def distillation(
    width: int, lesson: str, temperature: float, seed: int, steps: int = STUDENT_STEPS
) -> dict[str, float]:
    """A student of all classes that learns from the labels, or from the teacher."""
    loss = CE() if lesson == "labels" else KD(T=temperature)
    m = train(student(width, N_CLASSES, seed), lesson_source(lesson), loss, seed, steps)
    return evaluate(m, data())


def group_first(logits: Floats, Gm: Floats) -> Floats:
    """The logits of the groups, (n, K), for a temperature to soften afterwards."""
    return np.log(softmax(logits.astype(np.float64)) @ Gm).astype(np.float32)


@experiment(
    title="Soften first, or group first?",
    grid={
        "order": ["soften first", "group first"],
        "temperature": TEMPERATURES,
        "seed": ALL_SEEDS,
    },
)
def grouping_order(order: str, temperature: float, seed: int) -> dict[str, float]:
    """A binary student, softened before or after the classes are merged."""
    source, Gm = teacher().ask(), groups(World())["binary"]
    if order == "soften first":
        loss = KD(temperature, group=Gm)
    else:
        merged = group_first(np.asarray(source.answers), Gm)
        source, loss = FixedSource(source.X, merged), KD(temperature)
    return spec_eval(train(student(BINARY_WIDTH, 2, seed), source, loss, seed))


@experiment(
    title="The mass that the temperature moves", grid={"temperature": [1, 2, 4, 8, 16]}
)
def rest_mass(temperature: float) -> list[dict[str, object]]:
    """The mean target for "rest" where the teacher sees a bird, in both orders."""
    Gm, logits = groups(World())["binary"], np.asarray(teacher().ask().answers)
    logits = logits[logits.argmax(axis=1) == TARGET]
    targets = {
        "soften first": KD(temperature, group=Gm)._teacher_probs(logits),
        "group first": KD(temperature)._teacher_probs(group_first(logits, Gm)),
    }
    return [
        {"order": order, "rest": float(q[:, 1].mean())} for order, q in targets.items()
    ]
