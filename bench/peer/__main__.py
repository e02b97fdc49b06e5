"""The command line. PyTorch is imported only by the commands that compute in this process."""

import argparse
import math
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from bench.peer.kernel import KERNELS, compare_kernel, kernel_modes, model_shape
from bench.peer.modes import BASES, FLAGS, Mode, default_modes
from bench.peer.processes import ROOT, default_program
from bench.peer.spec import MODEL_NAMES, PeerError, parse_spec
from bench.peer.step import compare_step
from bench.peer.workload import Workload

Run = Callable[[argparse.Namespace], bool]
PARTS = ("steps", "pages", "kernels", "train")
# At the default alpha a wrong head gate would change the page by only one grey level.
AGREE_MODELS = {
    "unet": [],
    "restormer": [],
    "restormer-colour": ["channels=3"],
    "docrestormer": ["alpha=0.5"],
    "docrestormer-colour": ["alpha=0.5", "channels=3"],
    "nafnet": [],
    "nafnet-colour": ["channels=3"],
}


def chosen_modes(args: argparse.Namespace, usual: list[Mode]) -> list[Mode]:
    return [Mode(name) for name in args.modes.split(",")] if args.modes else usual


def existing(program: Path) -> Path:
    if not program.is_file():
        raise PeerError(f"{program} is missing; run scripts/build, or give --inkmend and --engine")
    return program.resolve()


def everything(args: argparse.Namespace) -> bool:
    inkmend, engine = existing(args.inkmend), existing(args.engine)
    from bench.peer.targets import Targets

    return Targets(args.device, inkmend, engine, args.out, args.limit, args.toy).check(args.only)


def step(args: argparse.Namespace) -> bool:
    work = Workload(parse_spec(args.model, args.set), args.device, args.batch, args.patch)
    modes = chosen_modes(args, default_modes(work.spec, work.device))
    engine = None if args.peer_only else args.engine
    return compare_step(work, modes, engine, mode_limit=args.limit, budget=args.budget, json_path=args.json).succeeded


def page(args: argparse.Namespace) -> bool:
    work = Workload(parse_spec(args.model, args.set), args.device, args.pages, args.tile)
    modes, inkmend = chosen_modes(args, default_modes(work.spec, work.device)), existing(args.inkmend)
    if min(args.size) < 1:
        raise PeerError("--size must be positive")
    from bench.peer.page import compare_page

    return compare_page(work, tuple(args.size), modes, inkmend, limit=args.limit, json_path=args.json).succeeded


def kernel(args: argparse.Namespace) -> bool:
    shape = args.shape or model_shape(args.name, args.device)
    modes, inkmend = chosen_modes(args, kernel_modes(args.name, args.device)), existing(args.inkmend)
    both = compare_kernel(args.name, shape, args.device, modes, inkmend, limit=args.limit, json_path=args.json)
    return all(comparison.succeeded for comparison in both)


def train(args: argparse.Namespace) -> bool:
    work = Workload(parse_spec(args.model, args.set), args.device, args.batch, args.patch)
    inkmend, engine = existing(args.inkmend), existing(args.engine)
    from bench.peer.train import time_training

    time_training(work, inkmend, engine, seconds=args.seconds, limit=args.limit, json_path=args.json)
    return True


def agree(args: argparse.Namespace) -> bool:
    specs = {
        name: parse_spec(name.removesuffix("-colour"), AGREE_MODELS[name] + args.set)
        for name in args.model or AGREE_MODELS
    }
    program = existing(args.inkmend)
    from bench.peer.agree import Inkmend, check_agreement

    inkmend = Inkmend(program, args.device, args.limit)
    return check_agreement(specs, inkmend, page=args.page, tile=args.tile, json_path=args.json)


def degan(args: argparse.Namespace) -> bool:
    program = existing(args.inkmend)
    from bench.peer.agree import Inkmend
    from bench.peer.degan_checks import check_degan

    return check_degan(Inkmend(program, args.device, args.limit), write=args.write)


def golden(args: argparse.Namespace) -> bool:
    from bench.peer.golden import check_golden, write_nafnet_step

    if args.write_nafnet:
        write_nafnet_step(args.folder / "nafnet.safetensors")
    return check_golden(args.folder)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench.peer", description="inkmend beside PyTorch.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    running, saving, settings, model, sizes, timed = (argparse.ArgumentParser(add_help=False) for _ in range(6))
    running.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    running.add_argument("--limit", type=float, default=240, metavar="SECONDS", help="for each process (240)")
    running.add_argument("--inkmend", type=Path, default=default_program("inkmend"), metavar="PROGRAM")
    running.add_argument("--engine", type=Path, default=default_program("engine_bench"), metavar="PROGRAM")
    saving.add_argument("--json", type=Path, metavar="FILE", help="also save the results there, as they come")
    settings.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a model setting")
    model.add_argument("--model", choices=MODEL_NAMES, required=True)
    sizes.add_argument("--batch", type=int, default=8)
    sizes.add_argument("--patch", type=int, default=256)
    timed.add_argument("--modes", metavar="MODE,…", help="for example eager,compile+merged")
    words = [*BASES.items(), *((f"+{flag}", meaning) for flag, meaning in FLAGS.items())]
    modes = "modes (on CUDA each is captured whole in a CUDA graph; a step is also timed without):\n"
    modes += "\n".join(f"  {word:<10}{meaning}" for word, meaning in words)

    def add(name: str, run: Run, summary: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            parents=[running, *parents],
            help=summary,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            epilog=modes if timed in parents else None,
        )
        added.set_defaults(run=run)
        return added

    command = add("all", everything, "run the four comparisons below, and hold each to its target")
    command.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    command.add_argument("--out", type=Path, default=Path("runs/peer"), metavar="DIR", help="for JSON (runs/peer)")
    command.add_argument("--toy", action="store_true", help="rehearse on tiny models")

    command = add("step", step, "time a training step on both sides", saving, settings, model, sizes, timed)
    command.add_argument("--budget", type=float, default=math.inf, metavar="SECONDS", help="for all modes together")
    command.add_argument("--peer-only", action="store_true", help="do not time inkmend")

    command = add("page", page, "time restoring pages, file to file", saving, settings, model, timed)
    command.add_argument("--size", type=int, nargs=2, default=(1240, 1754), metavar=("WIDTH", "HEIGHT"))
    command.add_argument("--tile", type=int, default=256)
    command.add_argument("--pages", type=int, default=3, help="the first is not timed")

    command = add("kernel", kernel, "time a headline kernel, forward and backward", saving, timed)
    command.add_argument("name", choices=KERNELS)
    command.add_argument("--shape", metavar="NxHxWxC", help="by default as the models use it")

    command = add("train", train, "time inkmend train's start, and its steps", saving, settings, model, sizes)
    command.add_argument("--seconds", type=float, default=32, help="to train for; a checkpoint falls every 30")

    command = add("agree", agree, "check that inkmend computes what PyTorch does", saving, settings)
    command.add_argument("--model", choices=AGREE_MODELS, nargs="+", action="extend", help="all unless given")
    command.add_argument("--page", type=Path, help="restore this page in place of a drawn one")
    command.add_argument("--tile", type=int, help="256 for the U-Net and 64 for the others unless given")

    command = add("degan", degan, "check that inkmend takes DE-GAN's alternating steps as PyTorch does")
    command.add_argument("--write", action="store_true", help="make the tests' reference steps anew")

    command = commands.add_parser("golden", help="check the peer itself against the reference steps")
    command.add_argument("folder", type=Path, nargs="?", default=ROOT / "tests/engine/golden")
    command.add_argument("--write-nafnet", action="store_true", help="first make NAFNet's step anew, in float64")
    command.set_defaults(run=golden)
    return parser


def main() -> int:
    args = make_parser().parse_args()
    # Unwinding ends the processes that were started, which would otherwise keep the GPU.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return 0 if args.run(args) else 1
    except (PeerError, OSError) as error:
        print(f"peer: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
