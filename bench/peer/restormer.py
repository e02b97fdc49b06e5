"""Restormer, and with its four switches DocRestormer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.peer.block import Block, BlockOptions, conv
from bench.peer.dcle import Dcle
from bench.peer.spec import ModelSpec
from bench.peer.unet import UNet

ADAPTED_STAGES = ("decoder_level3", "decoder_level2", "decoder_level1", "refinement")


class Stage(NamedTuple):
    width: int
    heads: int
    blocks: int
    level: int  # how many times the sides are halved


def stages_of(spec: ModelSpec) -> dict[str, Stage]:
    levels = [Stage(spec["width"] << i, spec["heads"][i], spec["blocks"][i], i) for i in range(4)]
    last = levels[0]._replace(width=2 * spec["width"])
    return {
        "encoder_level1": levels[0],
        "encoder_level2": levels[1],
        "encoder_level3": levels[2],
        "latent": levels[3],
        "decoder_level3": levels[2],
        "decoder_level2": levels[1],
        "decoder_level1": last,
        "refinement": last._replace(blocks=spec["refinement"]),
    }


class Resample(nn.Module):
    def __init__(self, inputs: int, outputs: int, shuffle: nn.Module, options: BlockOptions) -> None:
        super().__init__()
        self.options = options
        self.body = nn.Sequential(conv(inputs, outputs, 3), shuffle)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.body(x)
        return y.contiguous(memory_format=self.options.layout)


class Adapter(nn.Module):
    """Turns the stroke prior into a scale and shift of the features, and a gate for each attention head."""

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.pooling = 1 << stage.level
        self.embed = conv(1, 16, 3, bias=True)
        self.affine = conv(16, 2 * stage.width, 1, bias=True)
        self.gate = nn.Linear(16, stage.heads)
        for parameter in (*self.affine.parameters(), *self.gate.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor, prior: Tensor, alpha: float) -> tuple[Tensor, Tensor]:
        e = functional.gelu(self.embed(functional.avg_pool2d(prior, self.pooling)))
        scale, shift = self.affine(e).chunk(2, dim=1)
        return x * (1 + alpha * scale.tanh()) + alpha * shift, 1 + alpha * self.gate(e.mean(dim=(2, 3))).tanh()


class Restormer(nn.Module):
    """Gives the restored page and, with `sapm`, the logits of the stroke prior."""

    def __init__(self, spec: ModelSpec, options: BlockOptions) -> None:
        super().__init__()
        width, stages = spec["width"], stages_of(spec)
        self.options = options
        self.alpha: float = spec["alpha"]
        self.patch_embed = nn.ModuleDict({"proj": conv(spec.channels, width, 3)})
        self.dcle = Dcle(width) if spec["dcle"] else nn.Identity()
        for name, stage in stages.items():
            self.add_module(name, nn.ModuleList(Block(stage.width, stage.heads, options) for _ in range(stage.blocks)))
        self.down1_2, self.down2_3, self.down3_4 = (
            Resample(width << i, (width << i) // 2, nn.PixelUnshuffle(2), options) for i in (0, 1, 2)
        )
        self.up2_1, self.up3_2, self.up4_3 = (
            Resample(width << i, (width << i) * 2, nn.PixelShuffle(2), options) for i in (1, 2, 3)
        )
        self.reduce_chan_level3 = conv(8 * width, 4 * width, 1)
        self.reduce_chan_level2 = conv(4 * width, 2 * width, 1)
        self.output = conv(2 * width, spec.channels, 3)
        self.stroke = UNet(spec.channels, spec["stroke_width"], depth=2) if spec["sapm"] else None
        self.adapter = nn.ModuleDict({name: Adapter(stages[name]) for name in ADAPTED_STAGES if spec["sapm"]})

    def stage(self, name: str, x: Tensor, prior: Tensor | None = None) -> Tensor:
        gate = None
        if prior is not None:
            x, gate = self.adapter[name](x, prior, self.alpha)
        x = x.contiguous(memory_format=self.options.layout)
        for block in self.get_submodule(name).children():
            x = block(x, gate)
        return x

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor | None]:
        logits = None if self.stroke is None else self.stroke(image)
        prior = None if logits is None else logits.sigmoid()
        e1 = self.stage("encoder_level1", self.dcle(self.patch_embed["proj"](image)))
        e2 = self.stage("encoder_level2", self.down1_2(e1))
        e3 = self.stage("encoder_level3", self.down2_3(e2))
        x = self.stage("latent", self.down3_4(e3))
        x = self.stage("decoder_level3", self.reduce_chan_level3(torch.cat([self.up4_3(x), e3], dim=1)), prior)
        x = self.stage("decoder_level2", self.reduce_chan_level2(torch.cat([self.up3_2(x), e2], dim=1)), prior)
        x = self.stage("decoder_level1", torch.cat([self.up2_1(x), e1], dim=1), prior)
        x = self.stage("refinement", x, prior)
        return image + self.output(x), logits
