"""The ways of running a training step in PyTorch, named as in `compile+merged+nchw`."""

from dataclasses import dataclass

from bench.peer.spec import ModelSpec, PeerError

BASES = {
    "eager": "operation by operation",
    "compile": "torch.compile: the U-Net with its loss, Restormer by block",
    "autotune": "the same with max-autotune, which takes several times as long to compile",
}
FLAGS = {
    "merged": "DocRestormer's depthwise branches summed into one filter, and q and k normalised in their product",
    "padded": "Restormer's feed-forward widths rounded up to multiples of 8, as ours are",
    "nchw": "PyTorch's default layout in place of channels-last",
    "fp32": "no bf16 autocast",
    "all": "also compile Restormer's stroke network, adapters, deformable layer and loss",
}


@dataclass(frozen=True)
class Mode:
    name: str

    def __post_init__(self) -> None:
        base, *flags = self.name.split("+")
        if base not in BASES or not set(flags) <= FLAGS.keys():
            raise PeerError(f"unknown mode '{self.name}': one of {', '.join(BASES)}, then any of +{', +'.join(FLAGS)}")

    def __contains__(self, word: str) -> bool:
        return word in self.name.split("+")

    @property
    def compiled(self) -> bool:
        return "eager" not in self

    @property
    def compiler_mode(self) -> str | None:
        # Inductor's own CUDA graphs stay off: capturing the whole step also takes in the loss, the clipping and AdamW.
        return "max-autotune-no-cudagraphs" if "autotune" in self else None


def default_modes(spec: ModelSpec, device: str) -> list[Mode]:
    """Those that a short time budget should keep come first."""
    names = ["eager", "compile"] if device == "cuda" else ["eager", "eager+fp32"]
    if spec.has_branches:
        names.append("compile+merged" if device == "cuda" else "eager+merged")
    if spec.name == "restormer" and device == "cuda":
        # Odd widths keep bf16 off the tensor cores' fast paths.
        names = [*(f"{name}+padded" for name in names), *(f"{name}+padded+all" for name in names[1:])]
    # Inductor chooses the layout of the U-Net's convolutions itself.
    names += [f"{name}+nchw" for name in names if spec.name == "restormer" or name != "compile"]
    return [Mode(name) for name in names]
