"""`step`: times a training step in inkmend and in each mode of PyTorch."""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.peer.modes import Mode
from bench.peer.processes import ROOT, output_lines
from bench.peer.spec import PeerError
from bench.peer.workload import Workload

Row = dict[str, Any]
SHORTEST_USEFUL_SECONDS = 8


class Comparison:
    """Prints and saves each row as soon as it is known, so that a later failure loses nothing."""

    def __init__(self, work: Workload, json_path: Path | None) -> None:
        self.work, self.json_path = work, json_path
        self.ours: Row | None = None
        self.peers: list[Row] = []
        self.missing: dict[str, str] = {}
        print(" ".join(work.engine_arguments()))
        print(f"{'':<36}{'median ms':>10}{'min':>10}{'max':>10}{'peak GB':>9}{'/ ours':>8}", flush=True)

    def ratio(self, row: Row) -> float | None:
        return row["median_ms"] / self.ours["median_ms"] if self.ours else None

    def show(self, label: str, row: Row) -> None:
        times = "".join(f"{row[key]:>10.2f}" for key in ("median_ms", "min_ms", "max_ms"))
        ratio = self.ratio(row)
        print(f"{label:<36}{times}{row['peak_bytes'] / 1e9:>9.2f}{f'{ratio:.2f}x' if ratio else '-':>8}", flush=True)

    def add_ours(self, row: Row) -> None:
        self.ours = row
        self.show("inkmend", row)
        print(f"  on {row['device']}: {row['launches']} launches, {row['bytes'] / 1e9:.2f} GB moved", flush=True)
        self.save()

    def add_peer(self, row: Row) -> None:
        self.peers.append({**row, "ratio": self.ratio(row)})
        self.show(row["mode"], row)
        self.save()

    def add_missing(self, name: str, reason: str) -> None:
        self.missing[name] = reason
        print(f"{name:<36}{reason}", flush=True)
        self.save()

    def best(self) -> dict[str, Row]:
        groups = {
            "best": [row for row in self.peers if "merged" not in row["mode"]],
            "best_merged": [row for row in self.peers if "merged" in row["mode"]],
        }
        return {name: min(rows, key=lambda row: row["median_ms"]) for name, rows in groups.items() if rows}

    def save(self) -> None:
        if self.json_path:
            record = {"work": asdict(self.work), "ours": self.ours, "pytorch": self.peers, "missing": self.missing}
            self.json_path.write_text(json.dumps(record | self.best(), indent=1) + "\n")

    def conclude(self) -> None:
        for row in self.best().values():
            ratio = self.ratio(row)
            against = f", {ratio:.2f}x inkmend's {self.ours['median_ms']:.2f} ms" if self.ours else ""
            print(f"best: {row['mode']}: {row['median_ms']:.2f} ms{against} (torch {row['torch']}, {row['device']})")
        if self.missing:
            print(f"incomplete: {', '.join(self.missing)}")


def worker_command(work: Workload, mode: Mode, *stage: str) -> list[str]:
    return [sys.executable, "-m", "bench.peer.step_worker", work.as_json(), mode.name, *stage]


def worker_environment() -> dict[str, str]:
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))}


def precompile_blocks(work: Workload, modes: list[Mode], seconds: float) -> None:
    """One process would compile Restormer's shapes of block in turn; this fills its cache with all at once."""
    stages = ["encoder_level1", "encoder_level2", "encoder_level3", "latent", "decoder_level1"]
    stages += ["decoder_level2", "decoder_level3"] * work.spec["sapm"]
    start = time.monotonic()

    def run(command: list[str]) -> None:
        environment = worker_environment() | {"TORCHINDUCTOR_COMPILE_THREADS": "3"}
        try:
            list(output_lines(command, start + seconds - time.monotonic(), environment))
        except PeerError as error:
            print(f"  {' '.join(command[-2:])} was not compiled ahead: {str(error).splitlines()[-1]}", flush=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, [worker_command(work, mode, stage) for mode in modes for stage in stages]))
    names = ", ".join(mode.name for mode in modes)
    print(f"  compiled the blocks of {names} in {time.monotonic() - start:.0f} s", flush=True)


def compare_step(
    work: Workload, modes: list[Mode], engine: Path | None, *, mode_limit: float, budget: float, json_path: Path | None
) -> bool:
    """True if nothing failed and PyTorch was timed. Modes for which the budget has no room are only reported."""
    deadline = time.monotonic() + budget
    comparison, failed = Comparison(work, json_path), False

    def seconds_allowed() -> float:
        return min(mode_limit, deadline - time.monotonic())

    if engine:
        try:
            output = output_lines([engine, "step", *work.engine_arguments(), "--json"], seconds_allowed())
            comparison.add_ours(json.loads("".join(output)))
        except (PeerError, json.JSONDecodeError) as error:
            comparison.add_missing("inkmend", f"failed: {error}")
            failed = True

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
            for line in output_lines(worker_command(work, mode), seconds_allowed(), worker_environment()):
                if line.startswith('{"'):
                    comparison.add_peer(json.loads(line))
        except PeerError as error:
            comparison.add_missing(mode.name, f"failed: {error}")
            failed = failed or time.monotonic() < deadline
    comparison.conclude()
    return not failed and bool(comparison.peers)
