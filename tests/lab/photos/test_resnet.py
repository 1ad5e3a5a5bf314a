import json

import numpy as np
import pytest

from lab.photos.resnet import STAGES, ResNet18, parameters_up_to
from tests.lab.photos import timm_reference

TIMM = json.loads(timm_reference.FILE.read_text("utf-8"))


@pytest.fixture(scope="module")
def weights():
    return timm_reference.seeded_weights(TIMM["shapes"])


def test_every_stage_matches_timm_from_the_raw_pixels_on(weights):
    means = ResNet18(weights).channel_means(timm_reference.seeded_images())
    for ours, theirs in zip(means, TIMM["channel_means"], strict=True):
        assert ours.dtype == np.float32
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_parameters_are_counted_as_timm_counts_them(weights):
    sizes = [parameters_up_to(stage, weights) for stage in STAGES]
    assert sizes == [157_504, 683_072, 2_782_784, TIMM["parameters"]]
