"""Writes what timm's ResNet-18 computes, for the tests to compare with.

    pip install timm && python -m tests.lab.photos.timm_reference

The weights and images are seeded, so that the tests need neither PyTorch nor a download.
"""

import json
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_suffix(".json")


def seeded_images():
    """Blocks of colour under noise, so that neither scale of detail is missing."""
    rng = np.random.default_rng(0)
    blocks = np.kron(rng.integers(0, 200, (2, 3, 4, 4)), np.ones((8, 8), int))
    return (blocks + rng.integers(0, 56, blocks.shape)).astype(np.uint8)


def seeded_weights(shapes):
    """Random kernels, and batch norms that are far from doing nothing."""
    rng, weights = np.random.default_rng(1), {}
    for name, shape in shapes.items():
        if len(shape) == 4:
            values = rng.standard_normal(shape) / np.sqrt(np.prod(shape[1:]))
        elif name.endswith(("weight", "running_var")):
            values = rng.uniform(0.5, 1.5, shape)
        else:
            values = rng.normal(0, 0.2, shape)
        weights[name] = values.astype(np.float32)
    return weights


def main():
    import timm
    import torch

    model = timm.create_model("resnet18.a1_in1k", features_only=True, out_indices=(1, 2, 3, 4)).eval()
    shapes = {name: list(array.shape) for name, array in model.state_dict().items() if array.ndim}
    model.load_state_dict({name: torch.tensor(w) for name, w in seeded_weights(shapes).items()}, strict=False)
    config = timm.get_pretrained_cfg("resnet18.a1_in1k")
    mean, deviation = (torch.tensor(values)[:, None, None] for values in (config.mean, config.std))
    x = torch.nn.functional.interpolate(torch.tensor(seeded_images()) / 255, 96, mode="bilinear")
    maps = model((x - mean) / deviation)
    reference = {
        "versions": {"timm": timm.__version__, "torch": torch.__version__},
        "shapes": shapes,
        "parameters": sum(array.numel() for array in model.parameters()),
        "channel_means": [m.mean((2, 3)).double().round(decimals=5).tolist() for m in maps],
    }
    FILE.write_text(json.dumps(reference) + "\n", "utf-8")


if __name__ == "__main__":
    main()
