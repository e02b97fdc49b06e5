"""NAFNet, with the tensor names of its published checkpoints."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from bench.peer.block import conv
from bench.peer.spec import ModelSpec


class PixelNorm(nn.LayerNorm):
    def __init__(self, width: int) -> None:
        super().__init__(width, eps=1e-6)

    def forward(self, x: Tensor) -> Tensor:
        layout = torch.contiguous_format if x.is_contiguous() else torch.channels_last
        return super().forward(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2).to(x.dtype).contiguous(memory_format=layout)


def product_of_halves(x: Tensor) -> Tensor:
    return torch.mul(*x.chunk(2, dim=1))


class GatedBlock(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1, self.norm2 = PixelNorm(width), PixelNorm(width)
        self.conv1, self.conv4 = (conv(width, 2 * width, 1, bias=True) for _ in range(2))
        self.conv2 = nn.Conv2d(2 * width, 2 * width, 3, padding=1, groups=2 * width)
        self.sca = nn.ModuleDict({"1": conv(width, width, 1, bias=True)})
        self.conv3, self.conv5 = (conv(width, width, 1, bias=True) for _ in range(2))
        self.beta, self.gamma = (nn.Parameter(torch.zeros(1, width, 1, 1)) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        gated = product_of_halves(self.conv2(self.conv1(self.norm1(x))))
        attended = gated * self.sca["1"](gated.mean(dim=(2, 3), keepdim=True))
        # Scales in float32 would widen every later activation under autocast.
        x = torch.addcmul(x, self.conv3(attended), self.beta.to(x.dtype))
        return torch.addcmul(x, self.conv5(product_of_halves(self.conv4(self.norm2(x)))), self.gamma.to(x.dtype))


def stage(width: int, blocks: int) -> nn.Sequential:
    return nn.Sequential(*(GatedBlock(width) for _ in range(blocks)))


class NafNet(nn.Module):
    """Gives the restored page, and no stroke prior."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        widths = [spec["width"] << level for level in range(len(spec["encoder_blocks"]))]
        self.intro = conv(spec.channels, widths[0], 3, bias=True)
        self.encoders = nn.ModuleList(map(stage, widths, spec["encoder_blocks"]))
        self.downs = nn.ModuleList(nn.Conv2d(width, 2 * width, 2, stride=2) for width in widths)
        self.middle_blks = stage(2 * widths[-1], spec["middle_blocks"])
        self.ups = nn.ModuleList(nn.Sequential(conv(2 * width, 4 * width, 1)) for width in reversed(widths))
        self.decoders = nn.ModuleList(map(stage, reversed(widths), spec["decoder_blocks"]))
        self.ending = conv(widths[0], spec.channels, 3, bias=True)

    def forward(self, page: Tensor) -> tuple[Tensor, None]:
        x, skips = self.intro(page), []
        for encoder, down in zip(self.encoders, self.downs, strict=True):
            skips.append(encoder(x))
            x = down(skips[-1])
        x = self.middle_blks(x)
        for up, decoder in zip(self.ups, self.decoders, strict=True):
            x = decoder(skips.pop() + functional.pixel_shuffle(up(x), 2))
        return page + self.ending(x), None
