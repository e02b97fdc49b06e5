"""Restores a folder of pages in one mode, in a process of its own."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from bench.peer.modes import Mode
from bench.peer.pages import read_page, restore_by_tiles, write_page
from bench.peer.step_worker import compile_method, make_method
from bench.peer.timing import capture, prepare, report, time_on_cpu
from bench.peer.workload import Workload, parse_workload

Predict = Callable[[Tensor], Tensor]
GPU_BATCH_PIXELS = 1 << 20
CPU_BATCHES = (1, 4)


def load_model(work: Workload, mode: Mode, weights: str) -> Predict:
    method = make_method(work.spec, mode)
    method.network.load_state_dict(load_file(weights))
    for name, layer in method.network.named_modules():
        # Autocast would round these again for each batch. torchvision's deformable convolution has no bf16.
        if method.bf16 and isinstance(layer, nn.Conv2d | nn.ConvTranspose2d) and name != "dcle.deform":
            layer.bfloat16()
    method.to(work.device).eval()
    if mode.compiled:
        compile_method(method, mode, with_loss=False)
    return lambda tiles: method.predict(tiles)[0]


def as_graph(predict: Predict, batch: Tensor) -> Predict:
    """Takes any number of tiles up to those of `batch`, whose memory it keeps."""
    for _ in range(3):
        predict(batch)
    replay = capture(lambda: predict(batch))

    def run(tiles: Tensor) -> Tensor:
        batch[: len(tiles)].copy_(tiles)
        return replay()[: len(tiles)]

    return run


@torch.no_grad()
def main(workload: str, mode_name: str, weights: str, pages: str, out: str) -> None:
    work, mode = parse_workload(workload), Mode(mode_name)
    prepare(work.device)
    predict, paths, channels = load_model(work, mode, weights), sorted(Path(pages).iterdir()), work.spec.channels
    multiple = work.spec.side_multiple
    sides = [-(-min(side, work.patch) // multiple) * multiple for side in read_page(paths[0], channels).shape[1:]]

    def tiles(count: int) -> Tensor:
        return torch.rand(count, channels, *sides, device=work.device)

    if work.device == "cuda":
        batch = max(1, GPU_BATCH_PIXELS // (sides[0] * sides[1]))
        predict = as_graph(predict, tiles(batch))
    else:
        batch = min(CPU_BATCHES, key=lambda count: min(time_on_cpu(partial(predict, tiles(count)), 2)) / count)

    with ThreadPoolExecutor(2) as readers, ThreadPoolExecutor(min(8, len(os.sched_getaffinity(0)))) as writers:
        writes = []
        for path, page in zip(paths, readers.map(partial(read_page, channels=channels), paths), strict=True):
            restored = restore_by_tiles(predict, page.to(work.device), work.patch, multiple, batch).cpu()
            writes.append(writers.submit(write_page, Path(out) / path.name, restored))
        for write in writes:
            write.result()
    report(mode.name + ", CUDA graph" * (work.device == "cuda"), work.device, batch=batch)


if __name__ == "__main__":
    main(*sys.argv[1:])
