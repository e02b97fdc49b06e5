"""`step`: times a training step in inkmend and in each mode of PyTorch."""

import json
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from bench.peer.comparison import Comparison, Row, worker_rows
from bench.peer.modes import Mode
from bench.peer.processes import output_lines
from bench.peer.spec import PeerError
from bench.peer.workload import Workload

SHORTEST_USEFUL_SECONDS = 8
CONVOLUTIONS = ("conv", "conv_dx", "conv_dw", "gemm")  # the last is the U-Net's transposed convolutions


def run_engine(engine: Path, action: str, work: Workload, seconds: float) -> Row:
    result: Row = json.loads("".join(output_lines([engine, action, *work.engine_arguments(), "--json"], seconds)))
    return result


def our_step(engine: Path, work: Workload, seconds: float) -> Row:
    step = run_engine(engine, "step", work, seconds)
    if work.spec.is_unet:
        rows = run_engine(engine, "profile", work, seconds)["rows"]
        kernels = {row["name"].partition("/kernel/")[2]: row["median_ms"] for row in rows if "/kernel/" in row["name"]}
        step["outside_convolutions_ms"] = sum(ms for name, ms in kernels.items() if name not in CONVOLUTIONS)
    return step


def precompile_blocks(work: Workload, modes: list[Mode], seconds: float) -> None:
    """One process would compile Restormer's shapes of block in turn; this fills its cache with all at once."""
    stages = ["encoder_level1", "encoder_level2", "encoder_level3", "latent", "decoder_level1"]
    stages += ["decoder_level2", "decoder_level3"] * work.spec["sapm"]
    start = time.monotonic()

    def run(job: list[str]) -> None:
        left = start + seconds - time.monotonic()
        try:
            list(worker_rows("step_worker", [work.as_json(), *job], left, TORCHINDUCTOR_COMPILE_THREADS="3"))
        except PeerError as error:
            print(f"  {' '.join(job)} was not compiled ahead: {str(error).splitlines()[-1]}", flush=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, [[mode.name, stage] for mode in modes for stage in stages]))
    names = ", ".join(mode.name for mode in modes)
    print(f"  compiled the blocks of {names} in {time.monotonic() - start:.0f} s", flush=True)


def compare_step(
    work: Workload,
    modes: list[Mode],
    engine: Path | None,
    *,
    mode_limit: float,
    json_path: Path | None,
    budget: float = math.inf,
) -> Comparison:
    """Modes for which the budget has no room are only reported."""
    deadline = time.monotonic() + budget
    comparison = Comparison(" ".join(work.engine_arguments()), asdict(work), json_path)

    def seconds_allowed() -> float:
        return min(mode_limit, deadline - time.monotonic())

    if engine:
        try:
            comparison.add_ours(ours := our_step(engine, work, seconds_allowed()))
            print(f"  on {ours['device']}: {ours['launches']} launches, {ours['bytes'] / 1e9:.2f} GB moved", flush=True)
        except (PeerError, json.JSONDecodeError) as error:
            comparison.add_failure("inkmend", error)

    # Autotuning times kernels while it compiles, so it must have the device to itself.
    uncached = [mode for mode in modes if "compile" in mode and work.spec.name == "restormer"]
    for mode in modes:
        if mode in uncached and seconds_allowed() > SHORTEST_USEFUL_SECONDS:
            together = [other for other in uncached if ("nchw" in other) == ("nchw" in mode)]
            precompile_blocks(work, together, seconds_allowed())
            uncached = [other for other in uncached if other not in together]
        if seconds_allowed() < min(SHORTEST_USEFUL_SECONDS, mode_limit):
            comparison.add_missing(mode.name, "not run: the time budget is spent")
            continue
        try:
            for row in worker_rows("step_worker", [work.as_json(), mode.name], seconds_allowed()):
                comparison.add_peer(row)
        except PeerError as error:
            if time.monotonic() < deadline:
                comparison.add_failure(mode.name, error)
            else:
                comparison.add_missing(mode.name, "stopped: the time budget is spent")
    return comparison.conclude()
