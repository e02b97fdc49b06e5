"""The losses, on images in [0, 1]."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

STRUCTURE, FIELD = 127, 255  # values of a form's mask
SSIM_WEIGHT, FIELD_WEIGHT, STROKE_WEIGHT = 0.5, 2.0, 0.1


def masked_l1(a: Tensor, b: Tensor, mask: Tensor) -> Tensor:
    mask = mask.expand_as(a)
    return (mask * (a - b).abs()).sum() / mask.sum().clamp(min=1)


def gaussian_band(side: int, like: Tensor) -> Tensor:
    """The [side, side - 10] matrix that applies SSIM's window at the valid positions."""
    position = torch.arange(side, device=like.device, dtype=like.dtype)
    distance = position[:, None] - position[None, 5:-5]
    band = torch.exp(-distance.square() / (2 * 1.5**2)) * (distance.abs() <= 5)
    return band / band.sum(dim=0)


def blur_by_products(maps: Tensor) -> Tensor:
    """For a GPU, which has arithmetic to spare. The result is transposed."""
    return (maps @ gaussian_band(maps.shape[-1], maps)).mT @ gaussian_band(maps.shape[-2], maps)


def blur_by_convolutions(maps: Tensor) -> Tensor:
    """Every plane as a channel of one image, since a convolution of one channel is slow."""
    planes = maps.flatten(0, -3)[None]
    count = planes.shape[1]
    window = gaussian_band(11, maps).expand(count, 1, 11, 1)
    blurred = functional.conv2d(functional.conv2d(planes, window.mT, groups=count), window, groups=count)
    return blurred.reshape(*maps.shape[:-2], *blurred.shape[-2:])


def ssim(a: Tensor, b: Tensor, blur: Callable[[Tensor], Tensor] | None = None) -> Tensor:
    blur = blur or (blur_by_products if a.is_cuda else blur_by_convolutions)
    # Only the sum of the two variances is needed, which saves one filter.
    mean_a, mean_b, squares, product = blur(torch.stack([a, b, a * a + b * b, a * b])).unbind(0)
    mean_product, mean_squares = mean_a * mean_b, mean_a.square() + mean_b.square()
    luminance = (2 * mean_product + 1e-4) / (mean_squares + 1e-4)
    structure = (2 * (product - mean_product) + 9e-4) / (squares - mean_squares + 9e-4)
    return (luminance * structure).mean()


def hybrid_loss(raw: Tensor, clean: Tensor, template: Tensor, mask: Tensor) -> Tensor:
    fused = torch.lerp(template, raw, mask / FIELD)
    return (
        masked_l1(fused, clean, mask != STRUCTURE)
        + SSIM_WEIGHT * (1 - ssim(fused, clean))
        + FIELD_WEIGHT * masked_l1(raw, clean, mask == FIELD)
    )


def stroke_target(clean: Tensor) -> Tensor:
    grey = clean.mean(dim=1, keepdim=True)
    wide = functional.pad(grey, (15, 15, 15, 15), mode="replicate")
    paper = functional.avg_pool2d(functional.avg_pool2d(wide, (1, 31), stride=1), (31, 1), stride=1)
    ink = (grey < paper - 0.04).to(grey.dtype)

    near = wide[:, :, 14:-14, 14:-14]
    across, down = near[..., 2:] - near[..., :-2], near[:, :, 2:] - near[:, :, :-2]
    sobel_x = across[:, :, :-2] + 2 * across[:, :, 1:-1] + across[:, :, 2:]
    sobel_y = down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]
    edge = (torch.hypot(sobel_x, sobel_y) / 4).clamp(max=1)
    return torch.maximum(ink, functional.max_pool2d(ink, 3, stride=1, padding=1) * edge)


def stroke_loss(restored: Tensor, clean: Tensor, prior_logits: Tensor) -> Tensor:
    target = stroke_target(clean)
    strokes = functional.binary_cross_entropy_with_logits(prior_logits, target) + masked_l1(restored, clean, target)
    return functional.l1_loss(restored, clean) + STROKE_WEIGHT * strokes
