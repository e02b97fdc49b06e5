format_version: 1
seed: 1
model:
  name: nafnet
  channels: 1
  decoder_blocks: [0]
  encoder_blocks: [0]
  middle_blocks: 0
  width: 8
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
  file: /mnt/study-1/data/manuscript-9909ace15b90.h5
train:
  epochs: 2
  steps_per_epoch: 2
  batch: 2
  patch: 16
  lr: 0.0002
  warmup: 0
  ink_share: 0
  weight_decay: 0.0001
  betas: [0.9, 0.999]
  epsilon: 1e-08
  clip_norm: 0
  patience: 0
  val_batches: 1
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
