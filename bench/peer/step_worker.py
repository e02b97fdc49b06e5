"""Times one mode in a process of its own, and prints each result as a line of JSON."""

import math
import resource
import sys
from collections.abc import Callable

import torch
import torch._inductor.config
from torch import Tensor, nn

from bench.peer.block import Block
from bench.peer.losses import FIELD, STRUCTURE
from bench.peer.method import Batch, Method, autocast
from bench.peer.modes import Mode
from bench.peer.restormer import Restormer, stages_of
from bench.peer.spec import ModelSpec
from bench.peer.timing import capture, emit, prepare, report, sample
from bench.peer.workload import Workload, parse_workload

Step = Callable[[], Tensor]


def random_batch(work: Workload) -> Batch:
    shape = (work.batch, work.spec.channels, work.patch, work.patch)
    degraded, clean, template = (torch.rand(shape, device=work.device) for _ in range(3))
    if work.spec.name == "hybrid":
        values = torch.tensor([0.0, STRUCTURE, FIELD], device=work.device)
        return Batch(degraded, clean, template, values[torch.randint(3, shape, device=work.device)])
    if work.spec.name == "unet":
        degraded = degraded.repeat(1, work.spec["in_channels"], 1, 1)
    return Batch(degraded, clean)


def make_method(spec: ModelSpec, mode: Mode) -> Method:
    return Method(
        spec,
        bf16="fp32" not in mode,
        merged="merged" in mode,
        channels_last="nchw" not in mode,
        padded="padded" in mode,
    )


def compile_module(module: nn.Module, mode: Mode) -> None:
    module.compile(fullgraph=True, dynamic=False, mode=mode.compiler_mode)


def compile_method(method: Method, mode: Mode, *, with_loss: bool = True) -> None:
    network = method.network
    parts: list[nn.Module] = [method if with_loss else network]
    if isinstance(network, Restormer):
        parts = [module for module in network.modules() if isinstance(module, Block)]
        if "all" in mode:
            method.stroke_loss = torch.compile(method.stroke_loss, fullgraph=True, dynamic=False)
            others = (network.stroke, network.dcle, *network.adapter.values())
            parts += [part for part in others if part is not None and not isinstance(part, nn.Identity)]
    for part in parts:
        compile_module(part, mode)


def make_step(work: Workload, mode: Mode) -> Step:
    method = make_method(work.spec, mode).to(work.device)
    if mode.compiled:
        compile_method(method, mode)
    batch, parameters = random_batch(work), list(method.parameters())
    on_gpu = work.device == "cuda"
    # A schedule can only reach a captured step through a rate in device memory.
    rate = torch.tensor(2e-4, device=work.device) if on_gpu else 2e-4
    optimizer = torch.optim.AdamW(parameters, lr=rate, weight_decay=1e-4, fused=True, capturable=on_gpu)

    def step() -> Tensor:
        loss: Tensor = method(batch)
        loss.backward()  # type: ignore[no-untyped-call]
        if work.spec.name == "restormer":
            nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad(set_to_none=True)
        return loss.detach()

    return step


def measure(step: Step, device: str) -> list[float]:
    losses: list[Tensor] = []
    first_loss = float(step())
    times = sample(lambda: losses.append(step()), device, 1000)
    last_loss = float(losses[-1])
    if not math.isfinite(last_loss) or last_loss == first_loss:
        raise RuntimeError(f"the step does not train: the loss went from {first_loss} to {last_loss}")
    return times


def outside_convolutions(step: Step, work: Workload) -> dict[str, float]:
    """The U-Net's convolutions are the same library's on both sides, so its other time is given too."""
    if not work.spec.is_unet:
        return {}
    with torch.profiler.profile() as profile:
        float(step())
    events = profile.key_averages()
    convolutions = [event for event in events if event.key in ("aten::convolution", "aten::convolution_backward")]
    if work.device == "cuda":
        kernels = [e for e in events if e.device_type == torch.profiler.DeviceType.CUDA and not e.is_user_annotation]
        outside = sum(e.self_device_time_total for e in kernels) - sum(e.device_time_total for e in convolutions)
    else:
        outside = sum(e.self_cpu_time_total for e in events) - sum(e.cpu_time_total for e in convolutions)
    return {"outside_convolutions_ms": outside / 1e3}


def run_on_gpu(work: Workload, mode: Mode) -> None:
    step = make_step(work, mode)
    for _ in range(3):  # compiles, tunes and makes AdamW's state
        step()
    for graphed in (False, True):
        torch.cuda.reset_peak_memory_stats()
        times = measure(capture(step) if graphed else step, "cuda")
        peak = torch.cuda.max_memory_allocated()
        # Only after the last timing, since the profiler leaves launches slower.
        more = outside_convolutions(step, work) if graphed else {}
        emit(mode.name + ", CUDA graph" * graphed, "cuda", times, peak_bytes=peak, **more)


def run_on_cpu(work: Workload, mode: Mode) -> None:
    def peak_resident_bytes() -> int:
        return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    libraries = peak_resident_bytes()
    step = make_step(work, mode)
    times = measure(step, "cpu")
    emit(mode.name, "cpu", times, peak_bytes=peak_resident_bytes() - libraries, **outside_convolutions(step, work))


def precompile(work: Workload, mode: Mode, name: str) -> None:
    """Puts one stage's block into Inductor's cache on disk."""
    # Other processes share the device now, so the choice among kernel configurations is left to the timed one.
    torch._inductor.config.autotune_local_cache = False
    stage, method = stages_of(work.spec)[name], make_method(work.spec, mode)
    block = method.network.get_submodule(f"{name}.0").to(work.device)
    compile_module(block, mode)

    def leaf(*shape: int) -> Tensor:
        return torch.rand(shape, device=work.device, dtype=torch.bfloat16 if method.bf16 else torch.float32)

    side = work.patch >> stage.level
    x = leaf(work.batch, stage.width, side, side).contiguous(memory_format=method.options.layout).requires_grad_()
    gated = name in dict(method.network.get_submodule("adapter").named_children())
    with autocast(x.device, bf16=method.bf16):
        y = block(x, leaf(work.batch, stage.heads).requires_grad_() if gated else None)
    y.backward(torch.ones_like(y))


def main(workload: str, mode_name: str, stage: str | None = None) -> None:
    """`stage` is one of Restormer's, to compile ahead, or `first`, to take one step and say so."""
    work, mode = parse_workload(workload), Mode(mode_name)
    prepare(work.device)
    if stage == "first":
        report(mode.name, work.device, loss=float(make_step(work, mode)()))
    elif stage:
        precompile(work, mode, stage)
    elif work.device == "cuda":
        run_on_gpu(work, mode)
    else:
        run_on_cpu(work, mode)


if __name__ == "__main__":
    main(*sys.argv[1:])
