# A DocRestormer small enough to train on two CPU cores, on the same pages as manuscript.yaml.
extends: manuscript.yaml
model:
  width: 16
  blocks: [1, 1, 2, 2]
  refinement: 1
  stroke_width: 8
train:
  epochs: 10
  steps_per_epoch: 500
  patch: 64
  lr: 3e-3
