"""The forward pass of a pretrained ResNet-18, in numpy.

Feature maps are (n, height, width, channels), so a convolution is one matrix product.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
lazy from huggingface_hub import hf_hub_download
lazy from safetensors.numpy import load_file

from lab.arrays import Floats
from lab.photos.cifar import Images

MODEL = "timm/resnet18.a1_in1k"
REVISION = "491b427b45c94c7fb0e78b5474cc919aff584bbf"
STAGES = [1, 2, 3, 4]
SIDE = 96  # images are enlarged to this many pixels

# Of ImageNet's red, green and blue, on which the network was trained.
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

Weights = Mapping[str, Floats]  # by their names in PyTorch


def pretrained_weights() -> Weights:
    """From Hugging Face, or its cache. Needs the project's extra, `photographs`."""
    return load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))


def prepare(images: Images) -> Floats:
    """Enlarged and standardised, (n, SIDE, SIDE, 3), as the network expects."""
    stretch = interpolation(images.shape[-1], SIDE)
    large = stretch @ (images / np.float32(255)) @ stretch.T
    standardised = (large.transpose(0, 2, 3, 1) - MEAN) / DEVIATION
    return np.ascontiguousarray(standardised, np.float32)


def interpolation(old: int, new: int) -> Floats:
    """The (new, old) matrix that resizes a row of pixels by linear interpolation."""
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    distance = np.abs(centres.clip(0, old - 1)[:, None] - np.arange(old))
    return np.asarray(np.maximum(1 - distance, 0), np.float32)


def windows(x: Floats, size: int, stride: int) -> Floats:
    """The patch of x around each output pixel: (n, height, width, size, size, c)."""
    margin = (size // 2, size // 2)
    padded = np.pad(x, [(0, 0), margin, margin, (0, 0)])
    patches = sliding_window_view(padded, (size, size), axis=(1, 2))
    return np.moveaxis(patches[:, ::stride, ::stride], 3, -1)


@dataclass(frozen=True)
class Convolution:
    kernel: Floats  # (size, size, in, out)
    bias: Floats  # (out,)
    stride: int

    def __call__(self, x: Floats) -> Floats:
        patches = windows(x, len(self.kernel), self.stride)
        y: Floats = np.tensordot(patches, self.kernel, axes=3) + self.bias
        return y


def folded(weights: Weights, conv: str, norm: str, stride: int) -> Convolution:
    """A convolution with its batch norm, which only scales and shifts, folded in."""
    scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
    bias = weights[f"{norm}.bias"] - scale * weights[f"{norm}.running_mean"]
    kernel = weights[f"{conv}.weight"].transpose(2, 3, 1, 0) * scale
    return Convolution(np.ascontiguousarray(kernel), bias, stride)


class Block:
    """Two convolutions, whose result is added to their input."""

    def __init__(self, weights: Weights, name: str, stride: int) -> None:
        self.first = folded(weights, f"{name}.conv1", f"{name}.bn1", stride)
        self.second = folded(weights, f"{name}.conv2", f"{name}.bn2", 1)
        self.shrink = None
        if stride > 1:  # the input must take the shape of the result
            down = f"{name}.downsample"
            self.shrink = folded(weights, f"{down}.0", f"{down}.1", stride)

    def __call__(self, x: Floats) -> Floats:
        change = self.second(np.maximum(self.first(x), 0))
        shortcut = self.shrink(x) if self.shrink else x
        return np.maximum(shortcut + change, 0)


class ResNet18:
    """A first convolution, then four stages of two blocks each."""

    def __init__(self, weights: Weights) -> None:
        self.stem = folded(weights, "conv1", "bn1", stride=2)
        self.stages = [
            (
                Block(weights, f"layer{stage}.0", stride=1 if stage == 1 else 2),
                Block(weights, f"layer{stage}.1", stride=1),
            )
            for stage in STAGES
        ]

    def channel_means(self, images: Images) -> list[Floats]:
        """After each stage, each channel's mean over the image: (n, channels)."""
        x = np.maximum(self.stem(prepare(images)), 0)
        x = windows(x, size=3, stride=2).max(axis=(3, 4))
        means = []
        for first, second in self.stages:
            x = second(first(x))
            means.append(x.mean(axis=(1, 2)))
        return means


def parameters_up_to(stage: int, weights: Weights) -> int:
    """The size of the network, if it is cut after this stage."""
    kept = ("conv1", "bn1", *(f"layer{s}" for s in range(1, stage + 1)))
    return sum(
        array.size
        for name, array in weights.items()
        if name.startswith(kept) and name.endswith(("weight", "bias"))
    )
