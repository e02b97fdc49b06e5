"""One piece of work, timed in inkmend and in each mode of PyTorch."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.peer.processes import ROOT, output_lines
from bench.peer.spec import PeerError

Row = dict[str, Any]
# Freed tensors stay with the process, on huge pages, as under tcmalloc. Otherwise each step on a CPU faults them in
# again, which can take a third of its time.
KEEP_MEMORY = f"glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold={1 << 40}:glibc.malloc.hugetlb=1"


def worker_rows(worker: str, arguments: list[str], seconds: float, **variables: str) -> Iterator[Row]:
    """PyTorch runs in a process of its own, so that no mode inherits another's memory or compiled code."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", f"bench.peer.{worker}", *arguments]
    for line in output_lines(command, seconds, {"PYTHONPATH": path, "GLIBC_TUNABLES": KEEP_MEMORY, **variables}):
        if line.startswith('{"'):
            yield json.loads(line)


class Comparison:
    """Prints and saves each row as soon as it is known, so that a later failure loses nothing."""

    def __init__(self, title: str, work: Row, json_path: Path | None) -> None:
        self.title, self.work, self.json_path = title, work, json_path
        self.ours: Row | None = None
        self.peers: list[Row] = []
        self.missing: dict[str, str] = {}
        self.failed = False
        print(f"\n{title}\n{'':<36}{'median ms':>10}{'min':>10}{'max':>10}{'peak GB':>9}{'/ ours':>8}", flush=True)

    @property
    def succeeded(self) -> bool:
        return not self.failed and bool(self.peers)

    def ratio(self, row: Row) -> float | None:
        return row["median_ms"] / self.ours["median_ms"] if self.ours else None

    def show(self, label: str, row: Row) -> None:
        times = "".join(f"{row[key]:>10.{2 if row[key] > 10 else 4}f}" for key in ("median_ms", "min_ms", "max_ms"))
        peak = f"{row['peak_bytes'] / 1e9:.2f}" if "peak_bytes" in row else "-"
        ratio = self.ratio(row)
        print(f"{label:<36}{times}{peak:>9}{f'{ratio:.2f}x' if ratio else '-':>8}", flush=True)
        if "outside_convolutions_ms" in row:
            print(f"  {row['outside_convolutions_ms']:.2f} ms outside convolutions", flush=True)
        self.save()

    def add_ours(self, row: Row) -> None:
        self.ours = row
        self.show("inkmend", row)

    def add_peer(self, row: Row) -> None:
        self.peers.append({**row, "ratio": self.ratio(row)})
        self.show(row["mode"], row)

    def add_missing(self, name: str, reason: str) -> None:
        self.missing[name] = reason
        print(f"{name:<36}{reason}", flush=True)
        self.save()

    def add_failure(self, name: str, error: PeerError | json.JSONDecodeError) -> None:
        self.failed = True
        self.add_missing(name, f"failed: {error}")

    def groups(self) -> dict[str, list[Row]]:
        """The model as it is written, and with merged branches; each fastest first."""
        ranked = sorted(self.peers, key=lambda row: row["median_ms"])
        groups = {
            "best": [row for row in ranked if "merged" not in row["mode"]],
            "best_merged": [row for row in ranked if "merged" in row["mode"]],
        }
        return {name: rows for name, rows in groups.items() if rows}

    def best(self) -> dict[str, Row]:
        return {name: rows[0] for name, rows in self.groups().items()}

    def save(self) -> None:
        if self.json_path:
            record = {"work": self.work, "ours": self.ours, "pytorch": self.peers, "missing": self.missing}
            self.json_path.write_text(json.dumps(record | self.best(), indent=1) + "\n")

    def conclude(self) -> "Comparison":
        for row in self.best().values():
            ratio = self.ratio(row)
            against = f", {ratio:.2f}x inkmend's {self.ours['median_ms']:.2f} ms" if self.ours else ""
            print(f"best: {row['mode']}: {row['median_ms']:.2f} ms{against} (torch {row['torch']}, {row['device']})")
        if self.missing:
            print(f"incomplete: {', '.join(self.missing)}")
        return self
