"""A network together with its loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.peer.block import BlockOptions
from bench.peer.losses import hybrid_loss, stroke_loss
from bench.peer.nafnet import NafNet
from bench.peer.restormer import Restormer
from bench.peer.spec import ModelSpec
from bench.peer.unet import UNet


class Batch(NamedTuple):
    degraded: Tensor
    clean: Tensor
    template: Tensor | None = None
    mask: Tensor | None = None


def autocast(device: torch.device, *, bf16: bool) -> torch.autocast:
    # Each weight is used once a step, and cached casts must not outlive a graph's capture.
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16, cache_enabled=False)


class Method(nn.Module):
    """Gives a batch's loss. `network.state_dict()` has the names of the model file."""

    def __init__(
        self,
        spec: ModelSpec,
        *,
        bf16: bool = False,
        merged: bool = False,
        channels_last: bool = False,
        padded: bool = False,
    ) -> None:
        super().__init__()
        self.bf16 = bf16
        self.stroke_loss = stroke_loss  # which a caller may compile
        self.options = BlockOptions(channels_last=channels_last)
        self.network: UNet | Restormer | NafNet
        if spec.name == "restormer":
            self.options = BlockOptions(spec["directional"], spec["multiscale"], merged, channels_last, padded)
            self.network = Restormer(spec, self.options)
        elif spec.name == "nafnet":
            self.network = NafNet(spec)
        else:
            self.network = UNet(2 if spec.name == "hybrid" else spec["in_channels"], spec["width"], spec["depth"])
        self.network.to(memory_format=self.options.layout)  # type: ignore[call-overload]

    def predict(self, degraded: Tensor, template: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """The restored page, before any fusion, and the logits of the stroke prior if there is one."""
        page = degraded if template is None else torch.cat([degraded, template], dim=1)
        with autocast(page.device, bf16=self.bf16):
            result = self.network(page.contiguous(memory_format=self.options.layout))
        return (result.sigmoid(), None) if isinstance(self.network, UNet) else result

    def forward(self, batch: Batch) -> Tensor:
        restored, prior_logits = self.predict(batch.degraded, batch.template)
        if batch.template is not None and batch.mask is not None:
            return hybrid_loss(restored, batch.clean, batch.template, batch.mask)
        if prior_logits is not None:
            return self.stroke_loss(restored, batch.clean, prior_logits)
        return functional.l1_loss(restored, batch.clean)
