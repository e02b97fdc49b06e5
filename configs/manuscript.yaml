# DocRestormer on blurred Tibetan pages that inkmend renders itself, with a better recipe than the paper's.
#   inkmend train configs/manuscript.yaml --out RUN
# Faded and worn pages: data.style=bjt. Your own pairs: data.kind=pairs data.root=DIR, with model.channels=3 for colour.
extends: papers/manuscript-docrestormer.yaml
train:
  lr: 1e-3
  warmup: 0.03
  ink_share: 0.75
  betas: [0.9, 0.95]
