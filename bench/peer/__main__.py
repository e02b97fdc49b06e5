"""The command line. PyTorch is imported only by the commands that compute in this process."""

import argparse
import math
import signal
import sys
from pathlib import Path

from bench.peer.modes import BASES, FLAGS, Mode, default_modes
from bench.peer.processes import ROOT, default_program
from bench.peer.spec import MODEL_NAMES, PeerError, parse_spec
from bench.peer.step import compare_step
from bench.peer.workload import Workload

# At the default alpha a wrong head gate would change the page by only one grey level.
AGREE_MODELS = {
    "unet": [],
    "restormer": [],
    "restormer-colour": ["channels=3"],
    "docrestormer": ["alpha=0.5"],
    "docrestormer-colour": ["alpha=0.5", "channels=3"],
}


def step(args: argparse.Namespace) -> bool:
    work = Workload(parse_spec(args.model, args.set), args.device, args.batch, args.patch)
    modes = [Mode(name) for name in args.modes.split(",")] if args.modes else default_modes(work.spec, work.device)
    engine = None if args.peer_only else args.engine
    return compare_step(work, modes, engine, mode_limit=args.limit, budget=args.budget, json_path=args.json)


def agree(args: argparse.Namespace) -> bool:
    specs = {
        name: parse_spec(name.removesuffix("-colour"), AGREE_MODELS[name] + args.set)
        for name in args.model or AGREE_MODELS
    }
    if not args.inkmend.is_file():
        raise PeerError(f"{args.inkmend} is missing; run scripts/build, or give --inkmend")
    from bench.peer.agree import Inkmend, check_agreement

    inkmend = Inkmend(args.inkmend.resolve(), args.device, args.limit)
    return check_agreement(specs, inkmend, page=args.page, tile=args.tile, json_path=args.json)


def golden(args: argparse.Namespace) -> bool:
    from bench.peer.golden import check_golden

    return check_golden(args.folder)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python3 -m bench.peer", description="inkmend beside PyTorch.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a model setting")
    shared.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    shared.add_argument("--limit", type=float, default=240, metavar="SECONDS", help="for each process (240)")
    shared.add_argument("--json", type=Path, metavar="FILE", help="also save the results there, as they come")

    words = [*BASES.items(), *((f"+{flag}", meaning) for flag, meaning in FLAGS.items())]
    command = commands.add_parser(
        "step",
        parents=[shared],
        help="time a training step on both sides",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="modes (on CUDA each is timed as it is, then captured whole in a CUDA graph):\n"
        + "\n".join(f"  {word:<10}{meaning}" for word, meaning in words),
    )
    command.add_argument("--model", choices=MODEL_NAMES, required=True)
    command.add_argument("--batch", type=int, default=8)
    command.add_argument("--patch", type=int, default=256)
    command.add_argument("--modes", metavar="MODE,…", help="for example eager,compile+merged")
    command.add_argument("--budget", type=float, default=math.inf, metavar="SECONDS", help="for all modes together")
    command.add_argument("--engine", type=Path, default=default_program("engine_bench"), metavar="PROGRAM")
    command.add_argument("--peer-only", action="store_true", help="do not time inkmend")
    command.set_defaults(run=step)

    command = commands.add_parser("agree", parents=[shared], help="check that inkmend computes what PyTorch does")
    command.add_argument("--model", choices=AGREE_MODELS, nargs="+", action="extend", help="all unless given")
    command.add_argument("--page", type=Path, help="restore this page in place of a drawn one")
    command.add_argument("--tile", type=int, help="256 for the U-Net and 64 for Restormer unless given")
    command.add_argument("--inkmend", type=Path, default=default_program("inkmend"), metavar="PROGRAM")
    command.set_defaults(run=agree)

    command = commands.add_parser("golden", help="check the peer itself against the reference steps")
    command.add_argument("folder", type=Path, nargs="?", default=ROOT / "tests/engine/golden")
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
