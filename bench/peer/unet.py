"""The U-Net."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class DoubleConv(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        self.norm1 = nn.GroupNorm(8, outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.norm2 = nn.GroupNorm(8, outputs)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm1(self.conv1(x)).relu_()
        # Autocast on CUDA leaves norms in float32, which would double the traffic of pooling and concatenation.
        y = self.conv2(x)
        return functional.relu(self.norm2(y).to(y.dtype), inplace=True)


class UNet(nn.Module):
    """Gives the page's logits; the page is their sigmoid."""

    def __init__(self, in_channels: int, width: int, depth: int) -> None:
        super().__init__()
        widths = [width << level for level in range(depth + 1)]
        rising = widths[:0:-1]
        self.enc = nn.ModuleList(DoubleConv(a, b) for a, b in zip([in_channels, *widths], widths, strict=False))
        self.up = nn.ModuleList(nn.ConvTranspose2d(wide, wide // 2, 2, stride=2) for wide in rising)
        self.dec = nn.ModuleList(DoubleConv(wide, wide // 2) for wide in rising)
        self.head = nn.Conv2d(width, 1, 1)

    def forward(self, page: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.enc:
            skips.append(block(functional.max_pool2d(skips[-1], 2) if skips else page))
        x = skips.pop()
        for up, block in zip(self.up, self.dec, strict=True):
            x = block(torch.cat([skips.pop(), up(x)], dim=1))
        logits: Tensor = self.head(x)
        return logits.to(page.dtype)
