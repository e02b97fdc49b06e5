"""Untrained weights with which every layer shows in the output."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from bench.peer.method import Method
from bench.peer.nafnet import NafNet
from bench.peer.spec import ModelSpec
from bench.peer.unet import UNet


@torch.no_grad()
def randomised_method(spec: ModelSpec, sample: Tensor) -> Method:
    """`sample` is a batch of pages, on which the output's contrast is set."""
    torch.manual_seed(1)
    method = Method(spec, channels_last=True)
    network = method.network
    for name, parameter in network.named_parameters():
        if name.startswith(("adapter.", "dcle.offset.")):  # these are zero at first, or feed those that are
            parameter.normal_(std=3 / parameter[0].numel() ** 0.5 if parameter.dim() > 1 else 0.5)
        elif name.startswith("dcle."):
            parameter.mul_(3)
        elif name.endswith("temperature"):
            parameter.uniform_(1, 6)
        elif name.endswith(("beta", "gamma")):  # zero at first
            parameter.normal_()
        elif "sca" in name:
            parameter.mul_(3)
        elif "norm" in name:
            parameter.add_(0.2 * torch.randn_like(parameter))

    if isinstance(network, NafNet):
        change = network(sample)[0] - sample
        rescale(network.ending, 0.12 / change.std(), change.mean())
        return method
    unet = network if isinstance(network, UNet) else network.stroke
    if unet is not None:
        logits = unet(sample)
        rescale(unet.head, 1.5 / logits.std(), logits.mean())
    if not isinstance(network, UNet):
        features: list[Tensor] = []
        with network.output.register_forward_pre_hook(lambda _, inputs: features.extend(inputs)):
            method.predict(sample)
        # The features' mean would only shift the whole page, and the layer has no bias to undo that.
        mean = functional.normalize(features[0].mean(dim=(0, 2, 3), keepdim=True), dim=1)
        network.output.weight.sub_(mean * (network.output.weight * mean).sum(dim=1, keepdim=True))
        rescale(network.output, 0.12 / network.output(features[0]).std())
    return method


def save_weights(method: Method, path: Path) -> None:
    save_file({name: weight.contiguous() for name, weight in method.network.state_dict().items()}, path)


def rescale(layer: nn.Conv2d, factor: Tensor, mean: Tensor | float = 0) -> None:
    layer.weight.mul_(factor)
    if layer.bias is not None:
        layer.bias.sub_(mean).mul_(factor)
