"""A model's name and settings, with the keys and defaults of inkmend's configs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

SWITCHES = ("dcle", "directional", "multiscale", "sapm")
DEFAULTS: dict[str, dict[str, Any]] = {
    "unet": {"in_channels": 1, "width": 32, "depth": 4},
    "hybrid": {"width": 32, "depth": 4},
    "restormer": {
        "channels": 1,
        "width": 48,
        "blocks": [4, 6, 6, 8],
        "refinement": 4,
        "heads": [1, 2, 4, 8],
        "stroke_width": 16,
        "alpha": 0.1,
        **dict.fromkeys(SWITCHES, False),
    },
    "nafnet": {
        "channels": 1,
        "width": 32,
        "encoder_blocks": [2, 2, 4, 8],
        "middle_blocks": 12,
        "decoder_blocks": [2, 2, 2, 2],
    },
}
MODEL_NAMES = (*DEFAULTS, "docrestormer")


class PeerError(Exception):
    """A failure whose message says all that the user needs."""


@dataclass(frozen=True)
class ModelSpec:
    """`changes` holds only the settings that differ from the defaults, so that inkmend's own defaults are tested."""

    name: str
    changes: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        return self.changes.get(key, DEFAULTS[self.name][key])

    @property
    def channels(self) -> int:
        return int(self["channels"]) if "channels" in DEFAULTS[self.name] else 1

    @property
    def side_multiple(self) -> int:
        if self.name == "nafnet":
            return 1 << len(self["encoder_blocks"])
        return 8 if self.name == "restormer" else 1 << int(self["depth"])

    @property
    def is_unet(self) -> bool:
        return self.name in ("unet", "hybrid")

    @property
    def has_branches(self) -> bool:
        return self.name == "restormer" and bool(self["directional"] or self["multiscale"])

    def as_config(self) -> dict[str, Any]:
        return {"name": self.name, **self.changes}

    def assignments(self) -> list[str]:
        """As engine_bench reads them: a list has no brackets."""
        return [f"{key}={json.dumps(value, separators=(',', ':')).strip('[]')}" for key, value in self.changes.items()]


def parse_spec(name: str, assignments: Iterable[str] = ()) -> ModelSpec:
    """`docrestormer` stands for `restormer` with every switch on."""
    changes: dict[str, Any] = {}
    if name == "docrestormer":
        name, changes = "restormer", dict.fromkeys(SWITCHES, True)
    if name not in DEFAULTS:
        raise PeerError(f"unknown model '{name}' (known: {', '.join(MODEL_NAMES)})")
    for assignment in assignments:
        key, _, text = assignment.partition("=")
        if key not in DEFAULTS[name]:
            raise PeerError(f"{name} has no setting '{key}' (known: {', '.join(DEFAULTS[name])})")
        try:
            changes[key] = json.loads(text)
        except json.JSONDecodeError:
            raise PeerError(f"{assignment}: expected a number, true, false or a list such as [1,2]") from None
    return ModelSpec(name, changes)
