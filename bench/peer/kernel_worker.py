"""Times one headline kernel in some modes, on what the case of that name in `inkmend bench` computes."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
import torch._functorch.config
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import deform_conv2d

from bench.peer.block import Attention, BlockOptions
from bench.peer.dcle import deform_by_sampling
from bench.peer.losses import blur_by_convolutions, blur_by_products, masked_l1, ssim
from bench.peer.method import autocast
from bench.peer.modes import Mode
from bench.peer.timing import capture, emit, prepare, sample, time_on_cpu

HEAD_CHANNELS = 48
WARM_UPS = 4  # until the heap has stopped growing
RUNS_IN_A_GRAPH = 16  # so that starting the graph is not what is timed


class Inputs:
    """Weights are given in the type of the activations, so that no cast is timed."""

    def __init__(self, shape: str, device: str, mode: Mode) -> None:
        self.images, self.rows, self.columns, self.channels = map(int, shape.split("x"))
        self.device, self.options = device, BlockOptions(channels_last="nchw" not in mode)
        self.dtype = torch.float32 if "fp32" in mode else torch.bfloat16
        self.leaves: list[Tensor] = []

    def leaf(self, values: Tensor) -> Tensor:
        self.leaves.append(values.requires_grad_())
        return values

    def weight(self, *shape: int) -> Tensor:
        return self.leaf(2 * torch.rand(shape, device=self.device, dtype=self.dtype) - 1)

    def activation(self, channels: int, spread: float = 1) -> Tensor:
        values = torch.empty(self.images, channels, self.rows, self.columns, device=self.device, dtype=self.dtype)
        return self.leaf(values.uniform_(-spread, spread).contiguous(memory_format=self.options.layout))

    def image(self) -> Tensor:
        return torch.rand(self.images, 1, self.rows, self.columns, device=self.device)


@dataclass
class Kernel:
    forward: Callable[[], Tensor]
    note: str = ""  # which of several ways to write it


def group_norm(given: Inputs) -> list[Kernel]:
    x, weight, bias = given.activation(given.channels), given.weight(given.channels), given.weight(given.channels)
    return [Kernel(lambda: functional.group_norm(x, 8, weight, bias).relu_())]


def mdta(given: Inputs) -> list[Kernel]:
    """From the output of the qkv projection to the sum with the residual."""
    width = given.channels
    attention = Attention(width, 1 if width % HEAD_CHANNELS else width // HEAD_CHANNELS, given.options)
    attention.qkv = nn.Identity()  # type: ignore[assignment]
    attention.to(given.device, given.dtype, memory_format=given.options.layout)  # type: ignore[call-overload]
    given.leaves += attention.parameters()
    qkv, residual = given.activation(3 * width), given.activation(width)
    return [Kernel(lambda: residual + attention(qkv, None))]


def deform_conv(given: Inputs) -> list[Kernel]:
    x, offsets = given.activation(given.channels), given.activation(18, spread=3)
    bias, weight = given.weight(18, 1, 1), given.weight(given.channels, given.channels, 3, 3)

    def by_sampling() -> Tensor:
        with autocast(x.device, bf16=x.dtype == torch.bfloat16):
            return deform_by_sampling(x, offsets + bias, weight)

    kernels = [Kernel(by_sampling, ", grid_sample")]
    if not x.is_cuda and x.dtype == torch.float32:
        kernels.append(Kernel(lambda: deform_conv2d(x, offsets + bias, weight, padding=(1, 1)), ", torchvision"))
    return kernels


def masked_l1_loss(given: Inputs) -> list[Kernel]:
    return [Kernel(partial(masked_l1, given.leaf(given.image()), given.image(), given.image()))]


def ssim_loss(given: Inputs) -> list[Kernel]:
    x, y = given.leaf(given.image()), given.image()
    blurs = {", products": blur_by_products, ", convolutions": blur_by_convolutions}
    return [Kernel(partial(lambda blur: 1 - ssim(x, y, blur), blur), note) for note, blur in blurs.items()]


KERNELS = {
    "group_norm": group_norm,
    "mdta": mdta,
    "deform_conv": deform_conv,
    "masked_l1": masked_l1_loss,
    "ssim": ssim_loss,
}


def measure(work: Callable[[], object], device: str) -> list[float]:
    if device == "cpu":
        time_on_cpu(work, WARM_UPS)
        return sample(work, device, 300)

    def repeated() -> None:
        for _ in range(RUNS_IN_A_GRAPH):
            work()

    repeated()
    return [time / RUNS_IN_A_GRAPH for time in sample(capture(repeated), device, 300)]


def time_kernel(kernel: Kernel, given: Inputs, mode: Mode) -> None:
    forward = kernel.forward
    if mode.compiled:
        torch.compiler.reset()
        forward = torch.compile(forward, fullgraph=True, dynamic=False, mode=mode.compiler_mode)
    result = forward()
    backward = partial(torch.autograd.grad, result, given.leaves, torch.rand_like(result), retain_graph=True)
    name = mode.name + kernel.note + ", CUDA graph" * (given.device == "cuda")
    emit(name, given.device, measure(forward, given.device), direction="forward")
    emit(name, given.device, measure(backward, given.device), direction="backward")


def main(name: str, shape: str, device: str, *mode_names: str) -> None:
    prepare(device)
    torch._functorch.config.donated_buffer = False  # backward runs many times on what one forward saved
    for mode in map(Mode, mode_names):
        given = Inputs(shape, device, mode)
        for kernel in KERNELS[name](given):
            time_kernel(kernel, given, mode)


if __name__ == "__main__":
    main(*sys.argv[1:])
