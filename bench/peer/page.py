"""`page`: restores a folder of pages, file to file, with the same weights on both sides.

A page's time is the interval between the files that a side writes. Starting, loading the model and compiling are left
out for both, and both may read and write while they compute.
"""

import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

from bench.peer.comparison import Comparison, Row, worker_rows
from bench.peer.modes import Mode
from bench.peer.pages import draw_pair, read_page, write_page
from bench.peer.processes import output_lines, write_config
from bench.peer.random_weights import randomised_method, save_weights
from bench.peer.spec import PeerError
from bench.peer.workload import Workload

MOST_MEAN_ERROR = 3  # grey levels between two restorations in bf16


def timing_of(folder: Path) -> Row:
    written = [path.stat().st_mtime for path in folder.glob("*.png")]
    each = 1e3 * (max(written) - min(written)) / (len(written) - 1)
    return {"median_ms": each, "min_ms": each, "max_ms": each, "pages": len(written)}


def compare_page(
    work: Workload, size: tuple[int, int], modes: list[Mode], inkmend: Path, *, limit: float, json_path: Path | None
) -> Comparison:
    """`work.batch` pages of `size`, as (width, height), in tiles of `work.patch`."""
    spec = work.spec
    if spec.name == "hybrid" or work.batch < 2:
        raise PeerError("this takes a model that needs no form, such as unet, and at least two pages")
    title = f"{' '.join([spec.name, *spec.assignments()])}: a page of {size[0]}x{size[1]}, in tiles of {work.patch}"
    with tempfile.TemporaryDirectory(prefix="inkmend-page-") as name:
        folder = Path(name)
        pages, weights = folder / "pages", folder / "weights.safetensors"
        write_page(pages / "0.png", draw_pair(size[1], size[0], spec.channels)[0])
        for index in range(1, work.batch):
            shutil.copy(pages / "0.png", pages / f"{index}.png")
        save_weights(randomised_method(spec, draw_pair(64, 64, spec.channels)[0][None] / 255), weights)
        config = write_config(folder / "config.yaml", model=spec.as_config(), data={"kind": "drawn"})

        comparison = Comparison(title, asdict(work) | {"size": size}, json_path)
        options: list[str | Path] = ["--model", weights, "--config", config, "--out", folder / "ours"]
        list(
            output_lines([inkmend, "restore", pages, *options, f"--tile={work.patch}", "--device", work.device], limit)
        )
        comparison.add_ours(timing_of(folder / "ours"))
        ours = read_page(folder / "ours/0.png", spec.channels).float()
        for mode in modes:
            out = folder / mode.name
            try:
                (row,) = worker_rows(
                    "page_worker", [work.as_json(), mode.name, *map(str, (weights, pages, out))], limit
                )
                error = float((read_page(out / "0.png", spec.channels) - ours).abs().mean())
                if error > MOST_MEAN_ERROR:
                    raise PeerError(f"its page differs from inkmend's by {error:.1f} grey levels on average")
                comparison.add_peer(row | timing_of(out) | {"mean_error": error})
            except PeerError as failure:
                comparison.add_failure(mode.name, failure)
    return comparison.conclude()
