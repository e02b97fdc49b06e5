# The hybrid method of the tax-form paper, with its data, its fixed budget and its fusion.
model:
  name: hybrid
  in_channels: 2
  width: 32
  depth: 4
  fusion: true
  whole_page: false
  ssim_weight: 0.5
  content_weight: 2
data:
  kind: form
  count: 2000
  dpi: 200
  marks: 0
  handwriting: 0
train:
  epochs: 50
  steps_per_epoch: 500
  batch: 8
  patch: 256
  lr: 2e-4
  weight_decay: 1e-4
test:
  exact_fusion: true
