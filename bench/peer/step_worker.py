"""Times one mode in a process of its own, and prints each result as a line of JSON."""

import json
import math
import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import torch
import torch._dynamo.config
import torch._inductor.config
from torch import Tensor, nn

from bench.peer.block import Block
from bench.peer.losses import FIELD, STRUCTURE
from bench.peer.method import Batch, Method, autocast
from bench.peer.modes import Mode
from bench.peer.restormer import Restormer, stages_of
from bench.peer.spec import ModelSpec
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
    return Method(spec, bf16="fp32" not in mode, merged="merged" in mode, channels_last="nchw" not in mode)


def compile_module(module: nn.Module, mode: Mode) -> None:
    # Inductor's own CUDA graphs stay off: capturing the whole step also takes in the loss, the clipping and AdamW.
    module.compile(fullgraph=True, dynamic=False, mode="max-autotune-no-cudagraphs" if "autotune" in mode else None)


def compile_method(method: Method, mode: Mode) -> None:
    network = method.network
    parts: list[nn.Module] = [method]
    if isinstance(network, Restormer):
        parts = [module for module in network.modules() if isinstance(module, Block)]
        if "all" in mode:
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


def capture(step: Step) -> Step:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
        loss = step()

    def replay() -> Tensor:
        graph.replay()
        return loss

    return replay


def time_on_gpu(step: Step, count: int) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(count + 1)]  # type: ignore[no-untyped-call]
    step()  # lets the host run ahead, as it does in training
    events[0].record()
    for event in events[1:]:
        step()
        event.record()
    torch.cuda.synchronize()
    return [events[i].elapsed_time(events[i + 1]) for i in range(count)]


def time_on_cpu(step: Step, count: int) -> list[float]:
    times = []
    for _ in range(count):
        start = time.perf_counter()
        step()
        times.append(1e3 * (time.perf_counter() - start))
    return times


def measure(step: Step, device: str) -> dict[str, Any]:
    timer, fewest = (time_on_gpu, 5) if device == "cuda" else (time_on_cpu, 3)
    first_loss = float(step())
    times = timer(step, max(fewest, min(200, int(1000 / timer(step, 1)[0]))))
    last_loss = float(step())
    if not math.isfinite(last_loss) or last_loss == first_loss:
        raise RuntimeError(f"the step does not train: the loss went from {first_loss} to {last_loss}")
    return {"median_ms": statistics.median(times), "min_ms": min(times), "max_ms": max(times), "steps": len(times)}


def emit(**row: Any) -> None:
    print(json.dumps({"torch": torch.__version__, **row}), flush=True)


def run_on_gpu(work: Workload, mode: Mode) -> None:
    # Capture cannot use the default stream, and autograd stays on the stream where it first met a parameter.
    torch.cuda.set_stream(torch.cuda.Stream())  # type: ignore[no-untyped-call]
    step = make_step(work, mode)
    for _ in range(3):  # compiles, tunes and makes AdamW's state
        step()
    for graphed in (False, True):
        torch.cuda.reset_peak_memory_stats()
        timing = measure(capture(step) if graphed else step, "cuda")
        name = mode.name + ", CUDA graph" * graphed
        emit(mode=name, device=torch.cuda.get_device_name(), peak_bytes=torch.cuda.max_memory_allocated(), **timing)


def run_on_cpu(work: Workload, mode: Mode) -> None:
    def peak_resident_bytes() -> int:
        return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    libraries = peak_resident_bytes()
    timing = measure(make_step(work, mode), "cpu")
    device = f"CPU, {torch.get_num_threads()} threads"
    emit(mode=mode.name, device=device, peak_bytes=peak_resident_bytes() - libraries, **timing)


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
    work, mode = parse_workload(workload), Mode(mode_name)
    torch.manual_seed(1)
    torch.backends.cudnn.benchmark = True
    torch._dynamo.config.recompile_limit = 32  # the blocks share their code, at up to seven shapes
    if stage:
        precompile(work, mode, stage)
    elif work.device == "cuda":
        run_on_gpu(work, mode)
    else:
        run_on_cpu(work, mode)


if __name__ == "__main__":
    main(*sys.argv[1:])
