"""DocRestormer's deformable enhancement of the first features."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import deform_conv2d

from bench.peer.block import conv


def deform_by_sampling(x: Tensor, offsets: Tensor, weight: Tensor) -> Tensor:
    """torchvision's 3x3 deformable convolution from PyTorch's own operations, which any CUDA graph can capture.

    Normalised coordinates round whole-number positions, so the derivative there is from either side.
    """
    batch, width, rows, columns = x.shape
    dy, dx = offsets.float().reshape(batch, 9, 2, rows, columns).unbind(2)
    tap = torch.arange(9, device=x.device).view(9, 1, 1)
    row = dy + (torch.arange(rows, device=x.device).view(rows, 1) + tap // 3 - 1)
    column = dx + (torch.arange(columns, device=x.device) + tap % 3 - 1)
    grid = torch.stack([(2 * column + 1) / columns - 1, (2 * row + 1) / rows - 1], dim=-1)
    # Neighbouring threads of grid_sample take neighbouring pixels, so it wants each channel in one piece.
    taps = functional.grid_sample(x.float().contiguous(), grid.flatten(1, 2), align_corners=False)
    y = torch.bmm(weight.flatten(1).expand(batch, -1, -1), taps.reshape(batch, 9 * width, -1))
    return y.reshape(batch, -1, rows, columns)


class Dcle(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.offset = conv(width, 18, 3, bias=True)
        self.deform = conv(width, width, 3)
        self.project = conv(width, width, 1)
        for parameter in self.offset.parameters():
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor) -> Tensor:
        offsets, weight = self.offset(x), self.deform.weight
        if x.is_cuda:
            y = deform_by_sampling(x, offsets, weight)
        else:
            with torch.autocast("cpu", enabled=False):  # torchvision has no bf16 kernel
                y = deform_conv2d(x.to(weight.dtype), offsets.to(weight.dtype), weight, padding=(1, 1))
        enhanced: Tensor = x + self.project(functional.gelu(y))
        return enhanced
