"""What the lpips and piq packages give. Without arguments, for the inputs of tests/support/perceptual_inputs.h.

python3 -m bench.peer.perceptual [WEIGHTS IMAGE CLEAN]
"""

import math
import sys
from collections.abc import Callable
from unittest import mock

import lpips
import numpy as np
import piq
import torch
import torchvision
from PIL import Image
from safetensors.torch import load_file

Weights = dict[str, torch.Tensor]

SIZES = [(16, 19, 3), (37, 53, 3), (31, 47, 1), (19, 301, 1), (291, 17, 3), (263, 301, 1)]


def mix(key: int, count: int) -> np.ndarray:
    z = np.uint64(key) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(z ^ (z >> np.uint64(31)))


def seeded_weights() -> Weights:
    tensors: Weights = {}

    def add(name: str, shape: tuple[int, ...], centre: float, spread: float) -> None:
        signed = (mix(len(tensors), math.prod(shape)) >> np.uint64(40)) * 2.0**-23 - 1
        tensors[name] = torch.from_numpy(centre + spread * signed).float().reshape(shape)

    inputs = 3
    for number in (0, 2, 5, 7, 10, 12, 14, 17, 19, 21, 24, 26, 28):
        outputs = 64 if number < 5 else 128 if number < 10 else 256 if number < 17 else 512
        add(f"features.{number}.weight", (outputs, inputs, 3, 3), 0, math.sqrt(6 / (9 * inputs)))
        add(f"features.{number}.bias", (outputs,), 0, 0.1)
        inputs = outputs
    for k in range(5):
        add(f"lin{k}.model.1.weight", (1, 64 << min(k, 3), 1, 1), 1, 1)
    for name in ("alpha", "beta"):
        add(name, (1, 1475, 1, 1), 1, 1)
    return tensors


def seeded_image(height: int, width: int, channels: int, *, noisy: bool) -> np.ndarray:
    y, x, c = np.indices((height, width, channels))

    def below(key: int, bound: int) -> np.ndarray:
        return ((mix(key, x.size) >> np.uint64(32)).astype(np.int64) * bound >> 32).reshape(x.shape)

    level = (x // 5 + y // 3) % 2 * 150 + c * 40 + below(100, 20)
    share, whole = (x + y) * noisy, width + height
    return np.asarray(((whole - share) * level + share * below(101, 256)) // whole)


def scorer(weights: Weights) -> Callable[[np.ndarray, np.ndarray], str]:
    """The packages' own classes, which are handed these weights in place of their downloads."""
    vgg = torch.nn.Module()
    vgg.features = torchvision.models.vgg.make_layers(torchvision.models.vgg.cfgs["D"])
    vgg.load_state_dict({name: value for name, value in weights.items() if name.startswith("features.")})
    total = weights["alpha"].sum() + weights["beta"].sum()
    shares = {name: weights[name] / total for name in ("alpha", "beta")}
    with mock.patch("torchvision.models.vgg16", return_value=vgg):
        lpips_of = lpips.LPIPS(net="vgg", verbose=False)
    lpips_of.load_state_dict({name: value for name, value in weights.items() if name.startswith("lin")}, strict=False)
    with (
        mock.patch("piq.perceptual.vgg16", return_value=vgg),
        mock.patch("torch.hub.load_state_dict_from_url", return_value=shares),
    ):
        dists_of = piq.DISTS()

    def score(image: np.ndarray, clean: np.ndarray) -> str:
        a, b = (torch.tensor(x / 255).float().permute(2, 0, 1).expand(1, 3, -1, -1) for x in (image, clean))
        with torch.no_grad():
            return f"lpips {lpips_of(a, b, normalize=True).item():.7f} dists {dists_of(a, b).item():.7f}"

    return score


def main() -> None:
    if len(sys.argv) > 1:
        image, clean = (np.asarray(Image.open(file).convert("RGB")) for file in sys.argv[2:])
        print(scorer(load_file(sys.argv[1]))(image, clean))
        return
    score = scorer(seeded_weights())
    for size in SIZES:
        print(size, score(seeded_image(*size, noisy=True), seeded_image(*size, noisy=False)))


if __name__ == "__main__":
    main()
