"""`train`: the real `inkmend train`, from its launch to its first step, and then against the bare step."""

import json
import math
import statistics
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from bench.peer.comparison import Row, worker_rows
from bench.peer.pages import draw_pair, write_page
from bench.peer.processes import output_lines, write_config
from bench.peer.spec import PeerError
from bench.peer.step import run_engine
from bench.peer.workload import Workload

TRAINING_PAGES, PAGE_ROWS, PAGE_COLUMNS = 16, 1754, 1240  # A4 at 150 dpi
EPOCHS = 8
LAUNCHES = 3


class Runs:
    def __init__(self, work: Workload, inkmend: Path, folder: Path, limit: float) -> None:
        self.work, self.inkmend, self.folder, self.limit = work, inkmend, folder, limit
        self.count = 0
        pair = draw_pair(max(PAGE_ROWS, work.patch), max(PAGE_COLUMNS, work.patch), work.spec.channels)
        for kind, page in zip(("degraded", "clean"), pair, strict=True):
            write_page(folder / "pairs/test" / kind / "0.png", page[:, :64, :64])
            for index in range(TRAINING_PAGES):
                write_page(folder / "pairs/train" / kind / f"{index}.png", page.roll(index, dims=2))

    def epoch_ends(self, epochs: int, steps: int) -> list[float]:
        """The seconds from the launch until each epoch is reported."""
        work, self.count = self.work, self.count + 1
        # The bare step is of the second stage, and clips.
        model = work.spec.as_config() | ({"first_stage": 0} if work.spec.name == "restormer" else {})
        schedule = {"epochs": epochs, "steps_per_epoch": steps, "batch": work.batch, "patch": work.patch}
        data = {"kind": "pairs", "root": str(self.folder / "pairs")}
        config = write_config(self.folder / "config.yaml", model=model, data=data, train=schedule | {"clip_norm": 1})
        command: list[str | Path] = [self.inkmend, "train", config, "--out", self.folder / f"run{self.count}"]
        start = time.monotonic()
        lines = output_lines([*command, "--device", work.device], self.limit, with_errors=True)
        ends = [time.monotonic() - start for line in lines if line.startswith("epoch ")]
        if len(ends) != epochs:
            raise PeerError(f"inkmend train reported {len(ends)} of {epochs} epochs")
        return ends


def peer_launch_seconds(work: Workload, limit: float) -> float:
    """Eager, which starts soonest, on a batch that needs no files."""
    start = time.monotonic()
    (seconds,) = [
        time.monotonic() - start for _ in worker_rows("step_worker", [work.as_json(), "eager", "first"], limit)
    ]
    return seconds


def time_training(
    work: Workload, inkmend: Path, engine: Path, *, seconds: float, limit: float, json_path: Path | None
) -> Row:
    """Trains for `seconds` after the first epoch. Checkpoints are 30 s apart."""
    if work.spec.name == "hybrid":
        raise PeerError("this takes a model that needs no form, such as unet")
    print(f"\ninkmend train {' '.join(work.engine_arguments())}", flush=True)
    with tempfile.TemporaryDirectory(prefix="inkmend-train-") as folder:
        runs = Runs(work, inkmend, Path(folder), limit + seconds)
        launch = statistics.median(runs.epoch_ends(1, 1)[0] for _ in range(LAUNCHES))
        peer_launch = peer_launch_seconds(work, limit)
        print(f"launch to the first finished step: {launch:.2f} s; PyTorch {peer_launch:.2f} s", flush=True)

        # The bare step is timed before and after, since a processor's clock drifts.
        bare = [run_engine(engine, "step", work, limit)["median_ms"]]
        steps = math.ceil(1e3 * seconds / bare[0] / EPOCHS)
        ends = runs.epoch_ends(1 + EPOCHS, steps)
        bare.append(run_engine(engine, "step", work, limit)["median_ms"])
    step = 1e3 * (ends[-1] - ends[0]) / (EPOCHS * steps)
    ratio = step / statistics.mean(bare)
    print(f"a step: {step:.2f} ms over {EPOCHS * steps}; bare, {bare[0]:.2f} and {bare[1]:.2f} ms: {ratio:.3f}x")
    result = {"launch_s": launch, "pytorch_launch_s": peer_launch, "step_ms": step, "bare_ms": bare, "ratio": ratio}
    if json_path:
        json_path.write_text(json.dumps({"work": asdict(work), **result}, indent=1) + "\n")
    return result
