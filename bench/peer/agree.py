"""`agree`: checks that the inkmend program restores and trains as PyTorch does, from the same weights.

PyTorch runs on the CPU in float32, whatever device inkmend is given.
"""

import copy
import csv
import math
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from bench.peer.method import Batch, Method
from bench.peer.pages import draw_pair, read_page, restore_by_tiles, write_page
from bench.peer.processes import output_lines, write_config
from bench.peer.random_weights import randomised_method, save_weights
from bench.peer.restormer import Restormer
from bench.peer.spec import ModelSpec, PeerError
from bench.peer.verdicts import Verdicts

STEPS, BATCH, RATE = 10, 2, 1e-4
# Adam magnifies rounding: PyTorch in two memory layouts differs from itself by up to a fifth of these.
LOSS_TOLERANCE, UPDATE_TOLERANCE = 5e-3, 0.05


class Inkmend(NamedTuple):
    program: Path
    device: str
    seconds: float

    def run(self, *arguments: str | Path) -> None:
        list(output_lines([self.program, *arguments, "--device", self.device], self.seconds))


class Training(NamedTuple):
    losses: Tensor
    gradient_norms: Tensor
    weights: Tensor


def flat_weights(method: Method) -> Tensor:
    return torch.cat([parameter.detach().flatten() for parameter in method.parameters()]).double()


def train(start: Method, batch: Batch, clip_norm: float, steps: int = STEPS) -> Training:
    method = copy.deepcopy(start)
    optimizer = torch.optim.AdamW(method.parameters(), weight_decay=1e-4, fused=True)
    losses, norms = [], []
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = RATE * (1 + math.cos(math.pi * step / STEPS)) / 2
        if isinstance(method.network, Restormer) and isinstance(start.network, Restormer):
            method.network.alpha = 0.0 if 10 * step < 6 * STEPS else start.network.alpha
        optimizer.zero_grad()
        loss = method(batch)
        loss.backward()
        norms.append(nn.utils.clip_grad_norm_(method.parameters(), clip_norm))
        optimizer.step()
        losses.append(loss.detach())
    return Training(torch.stack(losses), torch.stack(norms), flat_weights(method))


class Case:
    """One model, with its weights and files in `folder`."""

    def __init__(self, name: str, spec: ModelSpec, inkmend: Inkmend, verdicts: Verdicts, folder: Path) -> None:
        self.name, self.spec, self.inkmend, self.verdicts, self.folder = name, spec, inkmend, verdicts, folder
        self.weights = folder / "weights.safetensors"
        self.method = randomised_method(spec, draw_pair(64, 64, spec.channels)[0][None] / 255)
        save_weights(self.method, self.weights)

    def write_config(self, model: dict[str, Any], schedule: dict[str, Any]) -> Path:
        data = {"kind": "pairs", "root": str(self.folder / "pairs")}
        return write_config(self.folder / "config.yaml", model=self.spec.as_config() | model, data=data, train=schedule)

    @torch.no_grad()
    def check_restore(self, given_page: Path | None, tile: int) -> None:
        channels, path = self.spec.channels, self.folder / "page.png"
        # Odd sides, with tiles at the stride and tiles flush with the edge.
        page = read_page(given_page, channels) if given_page else draw_pair(tile + 19, 2 * tile - 11, channels)[0]
        write_page(path, page)
        expected = restore_by_tiles(lambda x: self.method.predict(x)[0], page, tile, self.spec.side_multiple).float()
        contrast = min(float(expected.std()), float((expected - page).std()))
        self.verdicts.at_least(self.name, "spread of the output and of its change, grey levels", contrast, 10)
        unclipped = float(((expected > 0) & (expected < 255)).float().mean())
        self.verdicts.at_least(self.name, "share of the output that is not clipped", unclipped, 0.5)

        config = self.write_config({}, {"patch": tile})
        for precision in ("fp32", "bf16"):
            out = self.folder / precision
            options: list[str | Path] = ["--config", config, "--precision", precision, "--out", out]
            self.inkmend.run("restore", path, "--model", self.weights, *options)
            restored = read_page(out / "page.png", channels)
            if restored.shape != expected.shape:
                raise PeerError(f"the restored page is {list(restored.shape)}, not {list(expected.shape)}")
            error = (restored - expected).abs()
            if precision == "fp32":
                self.verdicts.at_most(self.name, "fp32 restore, largest error in grey levels", float(error.max()), 1)
            else:
                summary = f"largest error {error.max():.0f}, mean {error.mean():.2f} grey levels"
                self.verdicts.add("", self.name, f"bf16 restore: {summary}")

    def check_train(self, patch: int) -> None:
        pair = draw_pair(patch, patch, self.spec.channels)
        for split in ("train", "test"):
            for kind, page in zip(("degraded", "clean"), pair, strict=True):
                write_page(self.folder / "pairs" / split / kind / "page.png", page)
        # Every patch is the whole page, so a batch has the loss and the gradient of that page alone.
        batch = Batch(pair[0][None] / 255, pair[1][None] / 255)
        unclipped = train(self.method, batch, math.inf)
        # Adam ignores a gradient's scale until it nears epsilon, so only a very tight clip shows in the losses.
        clip_norm = 1e-4
        expected = train(self.method, batch, clip_norm)

        def loss_error(losses: Tensor) -> float:
            return float((losses / expected.losses - 1).abs().max())

        self.verdicts.at_least(self.name, "smallest gradient norm", float(expected.gradient_norms.min()), clip_norm)
        effect = loss_error(unclipped.losses)
        self.verdicts.at_least(self.name, "relative change of the losses without clipping", effect, 5 * LOSS_TOLERANCE)

        run = self.folder / "run"
        schedule = {"epochs": STEPS, "steps_per_epoch": 1, "batch": BATCH, "patch": patch}
        config = self.write_config({"weights": str(self.weights)}, schedule | {"lr": RATE, "clip_norm": clip_norm})
        self.inkmend.run("train", config, "--precision", "fp32", "--out", run)
        losses = read_losses(run / "metrics.csv")
        self.verdicts.add("", self.name, "PyTorch " + " ".join(f"{loss:.5f}" for loss in expected.losses))
        self.verdicts.add("", self.name, "inkmend " + " ".join(f"{loss:.5f}" for loss in losses))
        self.verdicts.at_most(self.name, "largest relative error of a loss", loss_error(losses), LOSS_TOLERANCE)

        trained = Method(self.spec)
        try:
            trained.network.load_state_dict(load_file(run / "model.safetensors"), strict=True)
        except (RuntimeError, SafetensorError) as error:
            raise PeerError(f"inkmend's model file does not load: {error}") from None
        update = (expected.weights - flat_weights(self.method)).norm()
        distance = float((flat_weights(trained) - expected.weights).norm() / update)
        self.verdicts.at_most(self.name, "the model file loads; its error, of the update", distance, UPDATE_TOLERANCE)


def read_losses(path: Path) -> Tensor:
    with path.open(newline="") as file:
        losses = [float(row["train_loss"]) for row in csv.DictReader(file) if row.get("train_loss")]
    if len(losses) != STEPS:
        raise PeerError(f"{path} has {len(losses)} values of train_loss, not {STEPS}")
    return torch.tensor(losses)


def check_agreement(
    specs: dict[str, ModelSpec], inkmend: Inkmend, *, page: Path | None, tile: int | None, json_path: Path | None
) -> bool:
    verdicts = Verdicts(json_path)
    for name, spec in specs.items():
        with tempfile.TemporaryDirectory(prefix="inkmend-agree-") as folder:
            case = Case(name, spec, inkmend, verdicts, Path(folder))
            default_tile, patch = (256, 64) if spec.is_unet else (64, 32)
            try:
                case.check_restore(page, tile or default_tile)
            except (PeerError, OSError) as error:
                verdicts.add("FAILED", name, f"restore: {error}")
            try:
                case.check_train(max(patch, spec.side_multiple))
            except (PeerError, OSError) as error:
                verdicts.add("FAILED", name, f"train: {error}")
    return verdicts.conclude()
