"""`degan`: checks the reference steps that the engine's tests use, and then the inkmend program at full size."""

import copy
import math
import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from bench.peer.agree import BATCH, STEPS, Inkmend, read_losses
from bench.peer.degan import DeGan, take_steps
from bench.peer.pages import draw_pair, read_page, restore_by_tiles, write_page
from bench.peer.processes import ROOT, write_config
from bench.peer.verdicts import Verdicts

GOLDEN = ROOT / "tests/engine/golden/degan.safetensors"
KEPT_EVERY = 7
RATE, LOSS_TOLERANCE, UPDATE_TOLERANCE = 2e-4, 1e-4, 0.05


def formula_weight(name: str, shape: torch.Size) -> Tensor:
    """The engine's test has the same formula, so that the file need not hold weights."""
    i = torch.arange(shape.numel())
    signed = ((31 * i * i + 7 * i + shape.numel()) % 1009 - 504).double().reshape(shape) / 504
    if len(shape) > 1:
        return 2 * signed / math.sqrt(shape[1:].numel())
    return signed / 8 + name.endswith("norm.weight")


def reference_steps() -> dict[str, Tensor]:
    """Four steps of a tiny model in float64, with a sample of each gradient and of each weight's whole change."""
    model = DeGan(width=8, depth=3, discriminator_width=8, adversarial_weight=20).double()
    start = {name: formula_weight(name, weight.shape) for name, weight in model.state_dict().items()}
    model.load_state_dict(start)
    pair = draw_pair(32, 32, 1)
    scan, clean = (page[None].double() / 255 for page in pair)
    golden = {"degraded": pair[0], "clean": pair[1], "output": model.generator(scan).detach()}
    steps = list(take_steps(model, scan, clean, [3e-3] * 4, epsilon=1e-4))
    golden["losses"] = torch.stack([step.loss for step in steps])
    for name, weight in model.state_dict().items():
        golden[f"grad.{name}"] = steps[0].gradients[name].flatten()[::KEPT_EVERY]
        golden[f"change.{name}"] = (weight - start[name]).flatten()[::KEPT_EVERY]
    return {name: tensor.float().contiguous() for name, tensor in golden.items()}


def check_program(verdicts: Verdicts, inkmend: Inkmend, folder: Path) -> None:
    torch.manual_seed(1)
    # At the default weight, the order of the two updates would hardly show in ten steps.
    settings = {"adversarial_weight": 100}
    start, pair = DeGan(**settings), draw_pair(64, 64, 1)
    save_file(start.state_dict(), folder / "start.safetensors")
    for split in ("train", "test"):
        for kind, page in zip(("degraded", "clean"), pair, strict=True):
            write_page(folder / "pairs" / split / kind / "page.png", page)
    schedule = {"epochs": STEPS, "steps_per_epoch": 1, "batch": BATCH, "patch": 64, "lr": RATE}
    config = write_config(
        folder / "config.yaml",
        model={"name": "degan", "weights": str(folder / "start.safetensors"), **settings},
        data={"kind": "pairs", "root": str(folder / "pairs")},
        train=schedule | {"betas": [0.5, 0.999], "weight_decay": 0},
    )
    inkmend.run("train", config, "--precision", "fp32", "--out", folder / "run")
    losses, model_file = read_losses(folder / "run/metrics.csv"), folder / "run/model.safetensors"
    trained = DeGan()
    trained.load_state_dict(load_file(model_file))

    def follow(*, alternate: bool) -> tuple[DeGan, float]:
        model, rates = copy.deepcopy(start), [RATE * (1 + math.cos(math.pi * i / STEPS)) / 2 for i in range(STEPS)]
        steps = take_steps(model, pair[0][None] / 255, pair[1][None] / 255, rates, alternate=alternate)
        return model, float((losses / torch.stack([step.loss for step in steps]) - 1).abs().max())

    expected, error = follow(alternate=True)
    verdicts.at_most("degan", "largest relative error of a loss", error, LOSS_TOLERANCE)
    verdicts.at_least(
        "degan", "the same if the steps did not alternate", follow(alternate=False)[1], 5 * LOSS_TOLERANCE
    )
    for network in ("generator", "discriminator"):
        before, wanted, got = (
            torch.cat([weight.flatten() for weight in model.get_submodule(network).state_dict().values()])
            for model in (start, expected, trained)
        )
        distance = float((got - wanted).norm() / (wanted - before).norm())
        verdicts.at_most("degan", f"error of the {network}, of its update", distance, UPDATE_TOLERANCE)

    page = draw_pair(83, 117, 1)[0]
    write_page(folder / "page.png", page)
    inkmend.run("restore", folder / "page.png", "--model", model_file, "--precision", "fp32", "--out", folder / "out")
    with torch.no_grad():
        restored = restore_by_tiles(trained.generator, page, 64, 32).float()
    verdicts.at_least("degan", "spread of the output, grey levels", float(restored.std()), 10)
    largest = float((read_page(folder / "out/page.png", 1) - restored).abs().max())
    verdicts.at_most("degan", "fp32 restore, largest error in grey levels", largest, 1)


def check_degan(inkmend: Inkmend, *, write: bool) -> bool:
    verdicts, golden = Verdicts(), reference_steps()
    if write:
        save_file(golden, GOLDEN)
    stored = load_file(GOLDEN)
    errors = torch.stack([(stored[name] - tensor).norm() / tensor.norm() for name, tensor in golden.items()])
    verdicts.at_most("degan", f"{GOLDEN.name} against the peer", float(errors.max()), 1e-6)
    with tempfile.TemporaryDirectory(prefix="inkmend-degan-") as folder:
        check_program(verdicts, inkmend, Path(folder))
    return verdicts.conclude()
