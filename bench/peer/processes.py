"""Runs programs under a time limit, and writes the configs that they read."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bench.peer.spec import PeerError

ROOT = Path(__file__).resolve().parents[2]


def write_config(path: Path, **sections: Mapping[str, Any]) -> Path:
    path.write_text("".join(f"{name}: {json.dumps(section)}\n" for name, section in sections.items()))
    return path


def default_program(name: str) -> Path:
    """In a bundle the programs are in bin/, and in a checkout in the build folder."""
    folder = ROOT / "bin" if (ROOT / "bin").is_dir() else Path(os.environ.get("BUILD_DIR", ROOT / "build"))
    return folder / name


def output_lines(
    command: Sequence[str | Path],
    seconds: float,
    environment: Mapping[str, str] | None = None,
    *,
    with_errors: bool = False,
) -> Iterator[str]:
    """Yields standard output as it comes, `with_errors` standard error too. A failure raises PeerError."""
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            # A process group of its own lets the compilers that it starts be ended with it.
            process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if with_errors else errors,
                text=True,
                env={**os.environ, **(environment or {})},
                process_group=0,
            )
        except OSError as error:
            raise PeerError(f"cannot run {command[0]}: {error.strerror}") from None
        timed_out = threading.Event()

        def stop() -> None:
            timed_out.set()
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = threading.Timer(seconds, stop)
        timer.daemon = True
        timer.start()
        try:
            for line in process.stdout or ():
                if with_errors:
                    errors.write(line)
                yield line
            process.wait()
        finally:
            timer.cancel()
            if process.returncode is None:
                stop()
        if timed_out.is_set():
            raise PeerError(f"stopped at its limit of {seconds:.0f} s")
        if process.returncode != 0:
            errors.seek(0)
            last_lines = "\n    ".join(errors.read().strip().splitlines()[-15:])
            raise PeerError(f"exit status {process.returncode}\n    {last_lines}")
