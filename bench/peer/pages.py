"""Pages as uint8 tensors of [channels, rows, columns]: drawn, read, written, and restored by tiles."""

import math
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy
import torch
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from torch import Tensor
from torch.nn import functional

from bench.peer.spec import PeerError


def from_image(image: Image.Image) -> Tensor:
    return torch.from_numpy(numpy.atleast_3d(numpy.array(image))).permute(2, 0, 1)


def to_bytes(page: Tensor) -> Tensor:
    return (page.clamp(0, 1) * 255).round().to(torch.uint8)


def read_page(path: Path, channels: int) -> Tensor:
    try:
        with Image.open(path) as image:
            return from_image(image.convert("L" if channels == 1 else "RGB"))
    except OSError as error:
        raise PeerError(f"cannot read {path}: {error}") from None


def write_page(path: Path, page: Tensor) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(page.permute(1, 2, 0).squeeze(2).contiguous().numpy()).save(path, compress_level=1)


def draw_pair(rows: int, columns: int, channels: int) -> tuple[Tensor, Tensor]:
    """A blurred, shaded and noisy page of text, and its clean original."""
    image = Image.new("RGB", (columns, rows), (228, 214, 190))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for line, top in enumerate(range(0, rows, 19)):
        text = "Sphinx of black quartz, judge my vow. " * (2 + columns // 200)
        pen.text((-13 * (line % 11), top), text, fill=(30 + 45 * (line % 3), 40, 75), font=font)
    image = image.convert("L" if channels == 1 else "RGB")
    blurred = from_image(image.filter(ImageFilter.GaussianBlur(0.7))) / 255
    noise = torch.randn(blurred.shape, generator=torch.Generator().manual_seed(1))
    return to_bytes(blurred * torch.linspace(0.95, 0.65, columns) + 0.03 * noise), from_image(image)


def tile_starts(side: int, tile: int) -> list[int]:
    return [*range(0, side - tile, 3 * tile // 4), max(0, side - tile)]


def blend_weights(side: int, tile: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The window along one axis of a tile, and the sum of the windows along the page."""
    length = min(side, tile)
    window, total = torch.sin(math.pi * torch.arange(1, length + 1) / (length + 1)).square(), torch.zeros(side)
    for start in tile_starts(side, tile):
        total[start : start + length] += window
    return window.to(device), total.to(device)


def restore_by_tiles(
    predict: Callable[[Tensor], Tensor], page: Tensor, tile: int, multiple: int, batch: int = 1
) -> Tensor:
    """On the page's device. `predict` gets up to `batch` tiles at once."""
    _, rows, columns = page.shape
    (down, all_down), (across, all_across) = (blend_weights(side, tile, page.device) for side in (rows, columns))
    height, width, window = len(down), len(across), down[:, None] * across
    corners = product(tile_starts(rows, tile), tile_starts(columns, tile))
    areas = [(..., slice(top, top + height), slice(left, left + width)) for top, left in corners]
    total = torch.zeros(page.shape, device=page.device)
    for first in range(0, len(areas), batch):
        some = areas[first : first + batch]
        tiles = torch.stack([page[area] for area in some]) / 255
        restored = predict(functional.pad(tiles, (0, -width % multiple, 0, -height % multiple), mode="replicate"))
        for area, one in zip(some, restored[..., :height, :width], strict=True):
            total[area].addcmul_(window, one)
    return to_bytes(total / all_down[:, None] / all_across)
