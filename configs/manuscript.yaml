# DocRestormer on blurred Tibetan pages that inkmend renders itself, at the paper's scale.
#   inkmend train configs/manuscript.yaml --out RUN
# Faded and worn pages: data.style=bjt. Your own pairs: data.kind=pairs data.root=DIR, with model.channels=3 for colour.
model:
  name: restormer
  channels: 1
  width: 48
  blocks: [4, 6, 6, 8]
  refinement: 4
  heads: [1, 2, 4, 8]
  dcle: true
  directional: true
  multiscale: true
  sapm: true
data:
  kind: manuscript
  style: ljt
train:
  lr: 3e-4
  clip_norm: 1
