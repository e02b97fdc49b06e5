format_version: 1
seed: 1
model:
  name: crp
  denoise: 30
  sharpen: 0.5
  white: 90
  widest_stroke: 30
  weights: ""
data:
  kind: manuscript
  seed: 1
  style: ljt
  count: 3
  width: 65
  height: 65
  severity: 1
  text: ""
  font: ""
  pages: ""
  file: ""
train:
  epochs: 50
  steps_per_epoch: 500
  batch: 8
  patch: 256
  lr: 0.0002
  warmup: 0
  ink_share: 0
  weight_decay: 0.0001
  betas: [0.9, 0.999]
  epsilon: 1e-08
  clip_norm: 0
  patience: 0
  val_batches: 25
ocr:
  language: none
  psm: 6
  dpi: 300
  fold: false
  command: []
  folder: ""
  seconds: 300
test:
  split: test
  exact_fusion: false
measures:
  lpips: ""
  dists: ""
