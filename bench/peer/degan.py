"""DE-GAN: its two networks, and their alternating steps."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

L1_WEIGHT = 100


def level_widths(width: int, depth: int) -> list[int]:
    return [width << min(level, 2) for level in range(depth)]


class Resample(nn.Module):
    def __init__(self, conv: nn.Conv2d | nn.ConvTranspose2d) -> None:
        super().__init__()
        self.conv = conv
        self.norm = nn.GroupNorm(8, conv.out_channels) if conv.bias is None else None

    def forward(self, x: Tensor) -> Tensor:
        y = self.conv(x)
        return functional.leaky_relu(y, 0.2) if self.norm is None else functional.relu(self.norm(y))


class Generator(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        widths = level_widths(width, depth)
        falling = zip([1, *widths], widths, strict=False)
        self.down = nn.ModuleList(Resample(nn.Conv2d(a, b, 4, 2, 1, bias=a == 1)) for a, b in falling)
        skipped = widths[-2::-1]
        rising = zip([widths[-1], *(2 * skip for skip in skipped)], skipped, strict=False)
        self.up = nn.ModuleList(Resample(nn.ConvTranspose2d(a, b, 4, 2, 1, bias=False)) for a, b in rising)
        self.last = nn.ConvTranspose2d(2 * width, 8, 4, 2, 1, bias=False)
        self.head = nn.Conv2d(8, 1, 1)

    def forward(self, scan: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for layer in self.down:
            skips.append(layer(skips[-1] if skips else scan))
        x = skips.pop()
        for layer in self.up:
            x = torch.cat([skips.pop(), layer(x)], dim=1)
        return torch.sigmoid(self.head(self.last(x)))


class DeGan(nn.Module):
    """`state_dict()` has the names of the model file."""

    def __init__(
        self, width: int = 32, depth: int = 5, discriminator_width: int = 32, adversarial_weight: float = 1
    ) -> None:
        super().__init__()
        self.adversarial_weight = adversarial_weight
        self.generator = Generator(width, depth)
        widths = level_widths(discriminator_width, 4)
        halving = [nn.Conv2d(a, b, 4, 2, 1) for a, b in zip([2, *widths], widths, strict=False)]
        self.discriminator = nn.ModuleList([*halving, nn.Conv2d(widths[-1], 1, 3, padding=1)])

    def verdict_loss(self, page: Tensor, scan: Tensor, *, real: bool) -> Tensor:
        *halving, last = self.discriminator
        x = torch.cat([page, scan], dim=1)
        for layer in halving:
            x = functional.leaky_relu(layer(x), 0.2)
        logits = last(x)
        return functional.binary_cross_entropy_with_logits(logits, torch.full_like(logits, real))


class Step(NamedTuple):
    loss: Tensor  # the generator's
    gradients: dict[str, Tensor]  # each network's, of its own loss


def take_steps(
    model: DeGan, scan: Tensor, clean: Tensor, rates: list[float], epsilon: float = 1e-8, *, alternate: bool = True
) -> Iterator[Step]:
    """Without `alternate`, the generator meets the discriminator as it was before the step, which a check must see."""
    judge, maker = (
        torch.optim.Adam(network.parameters(), betas=(0.5, 0.999), eps=epsilon)
        for network in (model.discriminator, model.generator)
    )
    for rate in rates:
        judge.param_groups[0]["lr"] = maker.param_groups[0]["lr"] = rate
        model.zero_grad()
        page = model.generator(scan)
        on_real = model.verdict_loss(clean, scan, real=True)
        on_fake = model.verdict_loss(page.detach(), scan, real=False)
        ((on_real + on_fake) / 2).backward()  # type: ignore[no-untyped-call]
        if alternate:
            judge.step()
        loss = L1_WEIGHT * functional.l1_loss(page, clean)
        loss = loss + model.adversarial_weight * model.verdict_loss(page, scan, real=True)
        loss.backward(inputs=list(model.generator.parameters()))  # type: ignore[no-untyped-call]
        if not alternate:
            judge.step()
        maker.step()
        yield Step(loss.detach(), {name: p.grad for name, p in model.named_parameters() if p.grad is not None})
