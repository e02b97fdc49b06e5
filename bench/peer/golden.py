"""`golden`: checks the peer itself against the reference steps that the engine's tests use."""

from itertools import product
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torchvision.ops import deform_conv2d

from bench.peer.dcle import deform_by_sampling
from bench.peer.method import Batch, Method
from bench.peer.random_weights import randomised_method
from bench.peer.spec import ModelSpec, PeerError, parse_spec
from bench.peer.verdicts import Verdicts

REFERENCE_STEPS = {
    "hybrid": ["width=16", "depth=2"],
    "docrestormer": ["width=8", "blocks=[1,1,1,1]", "refinement=1", "stroke_width=8"],
    "nafnet": ["width=8", "encoder_blocks=[1,0]", "middle_blocks=1", "decoder_blocks=[0,1]"],
}
PARAMETER_COUNTS = [
    ("unet", [], 7_762_465),
    ("hybrid", [], 7_762_753),
    ("restormer", [], 26_124_052),
    ("restormer", ["channels=3"], 26_126_644),
    ("restormer", ["refinement=10"], 26_831_278),
    ("docrestormer", [], 26_908_399),
    ("nafnet", ["channels=3"], 29_159_715),
]


def write_nafnet_step(path: Path) -> None:
    """Weights and pages are rounded to float16 first, which keeps the file small."""
    torch.manual_seed(2)
    degraded, clean = torch.rand(2, 2, 1, 24, 40).half().float()
    degraded[1] = (degraded[1] / 4).half()  # so that the two images' means differ
    method = randomised_method(parse_spec("nafnet", REFERENCE_STEPS["nafnet"]), degraded).half().double()
    loss = method(Batch(degraded.double(), clean.double()))
    loss.backward()
    step = {"degraded": degraded, "clean": clean, "output": method.predict(degraded.double())[0], "loss": loss}
    step = {name: tensor.float() for name, tensor in step.items()}
    for name, parameter in method.network.named_parameters():
        assert parameter.grad is not None
        step |= {f"param.{name}": parameter.half(), f"grad.{name}": parameter.grad.float()}
    save_file({name: tensor.detach().contiguous() for name, tensor in step.items()}, path)


def check_step(verdicts: Verdicts, spec: ModelSpec, path: Path, *, merged: bool, channels_last: bool) -> None:
    golden = load_file(path)
    method = Method(spec, merged=merged, channels_last=channels_last)
    method.network.load_state_dict({k.removeprefix("param."): v for k, v in golden.items() if k.startswith("param.")})
    batch = Batch(golden["degraded"], golden["clean"], golden.get("template"), golden.get("mask"))
    loss = method(batch)
    loss.backward()
    output = method.predict(batch.degraded, batch.template)[0].detach()
    errors = [
        (parameter.grad - golden[f"grad.{name}"]).norm() / golden[f"grad.{name}"].norm()
        for name, parameter in method.network.named_parameters()
        if parameter.grad is not None
    ]
    case = path.stem + "+merged" * merged + "+nchw" * (not channels_last)
    verdicts.at_most(case, "output error", float((output - golden["output"]).abs().max()), 1e-5)
    verdicts.at_most(case, "loss error", float((loss.detach() - golden["loss"]).abs()), 1e-5)
    verdicts.at_most(case, "gradient error, of its norm", float(torch.stack(errors).max()), 1e-4)
    verdicts.at_most(case, "parameters without a gradient", len(method.network.state_dict()) - len(errors), 0)


def check_padding(verdicts: Verdicts, spec: ModelSpec, path: Path) -> None:
    golden = load_file(path)
    method = Method(spec, padded=True)
    method.network.load_state_dict({k.removeprefix("param."): v for k, v in golden.items() if k.startswith("param.")})
    output = method.predict(golden["degraded"])[0].detach()
    verdicts.at_most(path.stem + "+padded", "output error", float((output - golden["output"]).abs().max()), 1e-5)


def check_sampled_deformation(verdicts: Verdicts) -> None:
    torch.manual_seed(1)
    inputs = [torch.randn(shape, requires_grad=True) for shape in [(2, 4, 7, 9), (2, 18, 7, 9), (4, 4, 3, 3)]]
    results = [
        (y.detach(), *torch.autograd.grad(y.square().sum(), inputs))
        for y in (deform_by_sampling(*inputs), deform_conv2d(*inputs, padding=(1, 1)))
    ]
    errors = torch.stack([(a - b).norm() / b.norm() for a, b in zip(*results, strict=True)])
    verdicts.at_most("dcle", "grid_sample against torchvision", float(errors.max()), 1e-5)


def check_golden(folder: Path) -> bool:
    verdicts = Verdicts()
    for name, assignments in REFERENCE_STEPS.items():
        path, spec = folder / f"{name}.safetensors", parse_spec(name, assignments)
        if not path.is_file():
            raise PeerError(f"{path} is missing; name the folder of reference steps")
        for merged, channels_last in product({False, spec.has_branches}, (True, False)):
            check_step(verdicts, spec, path, merged=merged, channels_last=channels_last)
        if spec.name == "restormer":
            check_padding(verdicts, spec, path)
    check_sampled_deformation(verdicts)
    for name, assignments, expected in PARAMETER_COUNTS:
        with torch.device("meta"):
            count = sum(parameter.numel() for parameter in Method(parse_spec(name, assignments)).parameters())
        verdicts.at_most(" ".join([name, *assignments]), f"parameters off {expected:,}", abs(count - expected), 0)
    return verdicts.conclude()
