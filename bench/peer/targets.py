"""`all`: every comparison, each against its target."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bench.peer.comparison import Comparison
from bench.peer.kernel import KERNELS, compare_kernel, kernel_modes, model_shape
from bench.peer.modes import Mode, default_modes
from bench.peer.page import compare_page
from bench.peer.spec import ModelSpec, PeerError, parse_spec
from bench.peer.step import compare_step
from bench.peer.train import time_training
from bench.peer.verdicts import Verdicts
from bench.peer.workload import Workload

LARGE_BYTES = 256e6
# A mode that took this many times the best one's time at 128x128 is not timed at 256x256.
OUT_OF_THE_RACE = 1.25


@dataclass
class Targets:
    device: str
    inkmend: Path
    engine: Path
    out: Path
    limit: float
    toy: bool
    verdicts: Verdicts = field(default_factory=Verdicts)

    def by_device(self, gpu: float, cpu: float) -> float:
        return gpu if self.device == "cuda" else cpu

    def work(self, model: str, side: int, batch: int | None = None) -> Workload:
        small = ["width=8", "depth=1"] if model != "docrestormer" else ["width=8", "blocks=[1,1,1,1]", "refinement=1"]
        spec: ModelSpec = parse_spec(model, small if self.toy else [])
        usual = 1 if model == "docrestormer" and self.device == "cpu" else 8
        return Workload(spec, self.device, batch or usual, side // 8 if self.toy else side)

    def judge(self, case: str, comparison: Comparison, target: float, group: str = "best") -> None:
        best = comparison.best().get(group)
        if comparison.failed or not best or not comparison.ours:
            self.verdicts.add("FAILED", case, f"not timed: {', '.join(comparison.missing)}")
        else:
            times = f"{best['median_ms']:.4g} ms ({best['mode']}) over our {comparison.ours['median_ms']:.4g}"
            self.verdicts.at_least(case, times, best["ratio"], target)

    def step(self, model: str, side: int, modes: list[Mode] | None = None) -> tuple[str, Comparison]:
        work = self.work(model, side)
        name = f"step-{model}-{work.batch}x{work.patch}"
        modes = modes or default_modes(work.spec, self.device)
        return name, compare_step(work, modes, self.engine, mode_limit=self.limit, json_path=self.out / f"{name}.json")

    def steps(self) -> None:
        self.judge(*self.step("hybrid", 256), self.by_device(2, 1.2))
        modes = None
        for side in (128, 256):
            name, comparison = self.step("docrestormer", side, modes)
            self.judge(name, comparison, 3)
            self.judge(f"{name} merged", comparison, self.by_device(2, 3), "best_merged")
            if self.device == "cuda" and comparison.ours and (best := comparison.best().get("best")):
                share = comparison.ours["peak_bytes"] / best["peak_bytes"]
                self.verdicts.at_most(name, "our memory over that mode's", share, 0.5)
            groups = comparison.groups().values()
            near = [row for rows in groups for row in rows if row["median_ms"] < OUT_OF_THE_RACE * rows[0]["median_ms"]]
            modes = list(dict.fromkeys(Mode(row["mode"].partition(",")[0]) for row in near))

    def pages(self) -> None:
        for model, tile, size_on_cpu in (("unet", 256, (1240, 1754)), ("docrestormer", 128, (320, 224))):
            work, name = self.work(model, tile, batch=int(self.by_device(17, 3))), f"page-{model}"
            size = (150, 100) if self.toy else (2480, 3508) if self.device == "cuda" else size_on_cpu
            modes, path = default_modes(work.spec, self.device), self.out / f"{name}.json"
            comparison = compare_page(work, size, modes, self.inkmend, limit=self.limit, json_path=path)
            for group in comparison.groups() or ["best"]:
                self.judge(name + " merged" * (group != "best"), comparison, self.by_device(2, 1.5), group)

    def kernels(self) -> None:
        for name, (sides, large_batch) in KERNELS.items():
            shapes = [model_shape(name, self.device)] + [f"{large_batch}x{sides}"] * (self.device == "cuda")
            modes = kernel_modes(name, self.device)
            for shape in [f"2x16x16x{sides.rpartition('x')[2]}"] if self.toy else shapes:
                path = self.out / f"{name}-{shape}.json"
                both = compare_kernel(name, shape, self.device, modes, self.inkmend, limit=self.limit, json_path=path)
                for comparison in both:
                    self.judge(comparison.title, comparison, self.by_device(2, 1))
                    ours = comparison.ours or {}
                    if self.device == "cuda" and ours["bound"] == "memory" and ours["bytes"] >= LARGE_BYTES:
                        self.verdicts.at_least(comparison.title, "share of bandwidth", ours["bandwidth_share"], 0.8)

    def train(self) -> None:
        for model, side in (("unet", 256), ("docrestormer", 128)):
            name, seconds = f"train-{model}", 1 if self.toy else 32
            path = self.out / f"{name}.json"
            work = self.work(model, side)
            found = time_training(work, self.inkmend, self.engine, seconds=seconds, limit=self.limit, json_path=path)
            self.verdicts.at_most(name, "seconds to the first finished step", found["launch_s"], self.by_device(5, 2))
            self.verdicts.at_most(name, "a step over the bare step", found["ratio"], 1.05)

    def check(self, parts: list[str]) -> bool:
        self.out.mkdir(parents=True, exist_ok=True)
        self.verdicts = Verdicts(self.out / "targets.json")
        for part in parts:
            run: Callable[[], None] = getattr(self, part)
            try:
                run()
            except PeerError as error:
                self.verdicts.add("FAILED", part, str(error))
        print("\nToy sizes: these figures mean nothing." if self.toy else "")
        self.verdicts.repeat()
        return self.verdicts.conclude()
