"""How the workers time PyTorch, and report it as lines of JSON."""

import json
import statistics
import time
from collections.abc import Callable
from typing import Any, TypeVar

import torch
import torch._dynamo.config

Result = TypeVar("Result")


def prepare(device: str) -> None:
    torch.manual_seed(1)
    torch.backends.cudnn.benchmark = True
    torch._dynamo.config.recompile_limit = 32  # the blocks share their code, at up to seven shapes
    if device == "cuda":
        # Capture cannot use the default stream, and autograd stays on the stream where it first met a parameter.
        torch.cuda.set_stream(torch.cuda.Stream())  # type: ignore[no-untyped-call]


def capture(work: Callable[[], Result]) -> Callable[[], Result]:
    """`work` must have run before, so that it has nothing left to compile or tune."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=torch.cuda.current_stream()):
        result = work()

    def replay() -> Result:
        graph.replay()
        return result

    return replay


def time_on_gpu(work: Callable[[], object], count: int) -> list[float]:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(count + 1)]  # type: ignore[no-untyped-call]
    work()  # lets the host run ahead, as it does in training
    events[0].record()
    for event in events[1:]:
        work()
        event.record()
    torch.cuda.synchronize()
    return [events[i].elapsed_time(events[i + 1]) for i in range(count)]


def time_on_cpu(work: Callable[[], object], count: int) -> list[float]:
    times = []
    for _ in range(count):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return times


def sample(work: Callable[[], object], device: str, milliseconds: float) -> list[float]:
    """Runs that together take about that long, after one that is not counted."""
    timer, fewest = (time_on_gpu, 5) if device == "cuda" else (time_on_cpu, 3)
    return timer(work, max(fewest, min(200, int(milliseconds / timer(work, 1)[0]))))


def report(mode: str, device: str, **findings: Any) -> None:
    name = torch.cuda.get_device_name() if device == "cuda" else f"CPU, {torch.get_num_threads()} threads"
    print(json.dumps({"torch": torch.__version__, "mode": mode, "device": name, **findings}), flush=True)


def emit(mode: str, device: str, times: list[float], **more: Any) -> None:
    median = statistics.median(times)
    report(mode, device, median_ms=median, min_ms=min(times), max_ms=max(times), steps=len(times), **more)
