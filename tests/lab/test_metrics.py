import numpy as np
import pytest
from sklearn.metrics import accuracy_score, average_precision_score, log_loss

from lab.metrics import average_precision, evaluate, probabilities
from lab.model import MLP
from lab.world import data


@pytest.mark.parametrize("levels", [1, 2, 10, 10**9], ids=["all tied", "two levels", "many ties", "no ties"])
@pytest.mark.parametrize("target", [0, 3])
def test_average_precision_matches_scikit_learn(levels, target):
    rng = np.random.default_rng(levels)
    y = rng.integers(0, 5, 400)
    scores = np.floor(levels * (0.7 * rng.random(400) + 0.3 * (y == target))) / levels
    assert average_precision(scores, y, target) == pytest.approx(average_precision_score(y == target, scores))


def test_a_model_of_all_classes_gets_the_scores_of_scikit_learn():
    d, m = data(), MLP([12, 16, 16, 20])
    p = probabilities(m, d.test_X)
    assert evaluate(m, d) == pytest.approx(
        {
            "target_ap": average_precision_score(d.test_y == 0, p[:, 0]),
            "params": 820,
            "accuracy": accuracy_score(d.test_y, p.argmax(axis=1)),
            "log_loss": log_loss(d.test_y, p),
        },
        rel=1e-5,
    )


def test_a_specialist_gets_only_its_ap_and_size():
    assert list(evaluate(MLP([12, 8, 8, 2]), data(), full_space=False)) == ["target_ap", "params"]
