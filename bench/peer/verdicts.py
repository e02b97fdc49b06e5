"""Measured values against their limits, printed as they come. NaN never passes."""

import json
from pathlib import Path


class Verdicts:
    def __init__(self, json_path: Path | None = None) -> None:
        self.json_path = json_path
        self.rows: list[dict[str, str]] = []

    def at_most(self, case: str, what: str, value: float, limit: float) -> None:
        self.add("ok" if value <= limit else "FAILED", case, f"{what}: {value:.3g} (at most {limit:.3g})")

    def at_least(self, case: str, what: str, value: float, limit: float) -> None:
        self.add("ok" if value >= limit else "FAILED", case, f"{what}: {value:.3g} (at least {limit:.3g})")

    def add(self, verdict: str, case: str, finding: str) -> None:
        self.rows.append({"verdict": verdict, "case": case, "finding": finding})
        self.repeat(first=-1)
        if self.json_path:
            self.json_path.write_text(json.dumps(self.rows, indent=1) + "\n")

    def repeat(self, first: int = 0) -> None:
        for row in self.rows[first:]:
            print(f"{row['verdict']:<7}{row['case']:<35} {row['finding']}", flush=True)

    def conclude(self) -> bool:
        verdicts = [row["verdict"] for row in self.rows]
        print(f"{verdicts.count('ok')} checks held, {verdicts.count('FAILED')} failed")
        return "FAILED" not in verdicts
