"""Restormer's transformer block, with DocRestormer's depthwise branches."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True)
class BlockOptions:
    directional: bool = False
    multiscale: bool = False
    merged: bool = False  # sum the branches' weights and filter once: the same function, in fewer passes
    channels_last: bool = False
    padded: bool = False  # round the feed-forward width up to what tensor cores want

    @property
    def layout(self) -> torch.memory_format:
        return torch.channels_last if self.channels_last else torch.contiguous_format


def conv(inputs: int, outputs: int, side: int, *, bias: bool = False) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, side, padding=side // 2, bias=bias)


def depthwise(width: int, rows: int, columns: int) -> nn.Conv2d:
    return nn.Conv2d(width, width, (rows, columns), padding=(rows // 2, columns // 2), groups=width, bias=False)


def filter_depthwise(x: Tensor, weight: Tensor) -> Tensor:
    width, _, rows, columns = weight.shape
    return functional.conv2d(x, weight, padding=(rows // 2, columns // 2), groups=width)


class ChannelNorm(nn.Module):
    def __init__(self, width: int, options: BlockOptions) -> None:
        super().__init__()
        self.options = options
        self.body = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.body(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        return y.to(x.dtype).contiguous(memory_format=self.options.layout)


class Attention(nn.Module):
    """Attention across channels (MDTA)."""

    def __init__(self, width: int, heads: int, options: BlockOptions) -> None:
        super().__init__()
        self.heads, self.options = heads, options
        self.temperature = nn.Parameter(torch.ones(heads, 1, 1))
        self.qkv = conv(width, 3 * width, 1)
        if options.directional:
            self.qkv_dwconv_h = depthwise(3 * width, 1, 5)
            self.qkv_dwconv_v = depthwise(3 * width, 5, 1)
        else:
            self.qkv_dwconv = depthwise(3 * width, 3, 3)
        self.project_out = conv(width, width, 1)

    def mix_pixels(self, x: Tensor) -> Tensor:
        mixed: Tensor
        if not self.options.directional:
            mixed = self.qkv_dwconv(x)
        elif self.options.merged:
            row = functional.pad(self.qkv_dwconv_h.weight, (0, 0, 2, 2))
            mixed = filter_depthwise(x, row + functional.pad(self.qkv_dwconv_v.weight, (2, 2)))
        else:
            mixed = self.qkv_dwconv_h(x) + self.qkv_dwconv_v(x)
        return mixed

    def forward(self, x: Tensor, gate: Tensor | None) -> Tensor:
        parts = self.mix_pixels(self.qkv(x)).chunk(3, dim=1)
        batch, width, rows, columns = parts[0].shape
        q, k, v = (part.reshape(batch, self.heads, -1, rows * columns) for part in parts)
        if self.options.merged:  # dividing the small matrix stores no normalised q and k
            norm_q, norm_k = (torch.linalg.vector_norm(part, dim=-1, keepdim=True).clamp(min=1e-12) for part in (q, k))
            scores = (q @ k.mT) / norm_q / norm_k.mT
        else:
            scores = functional.normalize(q, dim=-1) @ functional.normalize(k, dim=-1).mT
        weights = (scores * self.temperature).softmax(dim=-1)
        if gate is not None:
            weights = weights * gate[:, :, None, None]
        if self.options.channels_last:
            y = (v.mT @ weights.mT).transpose(1, 2).reshape(batch, rows, columns, width).permute(0, 3, 1, 2)
        else:
            y = (weights @ v).reshape(parts[0].shape)
        projected: Tensor = self.project_out(y)
        return projected


def pad_hidden_channels(_: nn.Module, tensors: dict[str, Tensor], prefix: str, *__: object) -> None:
    """Zeros after each half of a feed-forward network's channels leave its function the same."""
    for name in [name for name in tensors if name.startswith(prefix)]:
        is_output = "project_out" in name
        weight = tensors[name] if is_output else torch.unflatten(tensors[name], 0, (2, -1))
        padded = functional.pad(weight, (0, 0) * (weight.dim() - 2) + (0, -weight.shape[1] % 8))
        tensors[name] = padded if is_output else padded.flatten(0, 1)


class FeedForward(nn.Module):
    """The gated feed-forward network (GDFN)."""

    def __init__(self, width: int, options: BlockOptions) -> None:
        super().__init__()
        hidden = width * 266 // 100
        if options.padded:
            hidden += -hidden % 8
            self.register_load_state_dict_pre_hook(pad_hidden_channels)  # type: ignore[no-untyped-call]
        self.options = options
        self.project_in = conv(width, 2 * hidden, 1)
        self.dwconv = depthwise(2 * hidden, 3, 3)
        if options.multiscale:
            self.dwconv_wide = depthwise(2 * hidden, 5, 3)
            self.identity = nn.Buffer(functional.pad(torch.ones(1, 1), (1, 1, 2, 2)), persistent=False)
        self.project_out = conv(hidden, width, 1)

    def mix_pixels(self, x: Tensor) -> Tensor:
        mixed: Tensor
        if not self.options.multiscale:
            mixed = self.dwconv(x)
        elif self.options.merged:
            square = functional.pad(self.dwconv.weight, (0, 0, 1, 1))
            mixed = filter_depthwise(x, self.dwconv_wide.weight + square + self.identity)
        else:
            mixed = x + self.dwconv(x) + self.dwconv_wide(x)
        return mixed

    def forward(self, x: Tensor) -> Tensor:
        a, b = self.mix_pixels(self.project_in(x)).chunk(2, dim=1)
        projected: Tensor = self.project_out(functional.gelu(a) * b)
        return projected


class Block(nn.Module):
    def __init__(self, width: int, heads: int, options: BlockOptions) -> None:
        super().__init__()
        self.norm1 = ChannelNorm(width, options)
        self.attn = Attention(width, heads, options)
        self.norm2 = ChannelNorm(width, options)
        self.ffn = FeedForward(width, options)

    def forward(self, x: Tensor, gate: Tensor | None) -> Tensor:
        x = torch.add(x, self.attn(self.norm1(x), gate))
        return torch.add(x, self.ffn(self.norm2(x)))
