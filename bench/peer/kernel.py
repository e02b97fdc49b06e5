"""`kernel`: times a headline kernel, forward and backward, in `inkmend bench` and in each mode of PyTorch."""

import json
from pathlib import Path

from bench.peer.comparison import Comparison, Row, worker_rows
from bench.peer.modes import Mode
from bench.peer.processes import output_lines
from bench.peer.spec import PeerError

DIRECTIONS = ("forward", "backward")
# HxWxC as the models use them, and a batch at which each moves over 256 MB.
KERNELS = {
    "group_norm": ("256x256x32", 32),
    "mdta": ("128x128x96", 32),
    "deform_conv": ("128x128x48", 32),
    "masked_l1": ("256x256x1", 512),
    "ssim": ("256x256x1", 256),
}


def model_shape(name: str, device: str) -> str:
    """A CPU trains DocRestormer at a batch of 1."""
    return f"{1 if device == 'cpu' and name in ('mdta', 'deform_conv') else 8}x{KERNELS[name][0]}"


def kernel_modes(name: str, device: str) -> list[Mode]:
    names = ["eager", "compile"] if device == "cuda" else ["eager", "eager+fp32"]
    if KERNELS[name][0].endswith("x1"):  # float32 images, which have one layout
        return [Mode(name) for name in names if "fp32" not in name]
    return [Mode(name + layout) for name in names for layout in ("", "+nchw")]


def compare_kernel(
    name: str, shape: str, device: str, modes: list[Mode], inkmend: Path, *, limit: float, json_path: Path | None
) -> list[Comparison]:
    """One for each direction. Their JSON files have its name before the suffix."""
    command: list[str | Path] = [inkmend, "bench", f"kernel/{name}/", "--shape", shape, "--device", device]
    results = json.loads("".join(output_lines([*command, "--ms", "300", "--json"], limit)))
    ours = {row["name"].rpartition("/")[2]: row for row in results["rows"]}
    peers: list[Row] = []
    failure = None
    try:
        for row in worker_rows("kernel_worker", [name, shape, device, *(mode.name for mode in modes)], limit):
            peers.append(row)
    except PeerError as error:
        failure = error

    comparisons = []
    for direction in DIRECTIONS:
        path = json_path and json_path.with_stem(f"{json_path.stem}-{direction}")
        work = {"kernel": name, "shape": shape, "direction": direction, "device": results["device"]}
        comparison = Comparison(f"{name} {shape} {direction}", work, path)
        comparison.add_ours(ours[direction])
        for row in peers:
            if row["direction"] == direction:
                comparison.add_peer(row)
        if failure:
            comparison.add_failure("PyTorch", failure)
        comparisons.append(comparison.conclude())
    return comparisons
