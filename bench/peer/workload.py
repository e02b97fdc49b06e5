"""The work that both sides are timed on."""

import json
from dataclasses import asdict, dataclass

from bench.peer.spec import ModelSpec, PeerError


@dataclass(frozen=True)
class Workload:
    spec: ModelSpec
    device: str
    batch: int
    patch: int

    def __post_init__(self) -> None:
        multiple = self.spec.side_multiple
        if self.batch < 1 or self.patch < multiple or self.patch % multiple:
            raise PeerError(f"the batch must be positive, and the patch a positive multiple of {multiple}")

    def engine_arguments(self) -> list[str]:
        settings = [word for assignment in self.spec.assignments() for word in ("--set", assignment)]
        sizes = ["--batch", str(self.batch), "--patch", str(self.patch)]
        return ["--model", self.spec.name, *settings, "--device", self.device, *sizes]

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def parse_workload(text: str) -> Workload:
    fields = json.loads(text)
    return Workload(ModelSpec(**fields.pop("spec")), **fields)
