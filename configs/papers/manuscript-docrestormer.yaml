# DocRestormer as published, on the LJT-like set.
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
  stroke_width: 16
  alpha: 0.1
  stroke_weight: 0.1
data:
  kind: manuscript
  style: ljt
train:
  epochs: 50
  steps_per_epoch: 500
  batch: 8
  patch: 256
  lr: 3e-4
  weight_decay: 1e-4
  clip_norm: 1
