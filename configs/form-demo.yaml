# What scripts/demo trains: a tiny hybrid on a few copies of the project's form.
extends: form-small.yaml
model:
  depth: 2
data:
  count: 30
train:
  epochs: 6
  steps_per_epoch: 400
  patch: 64
  lr: 1e-2
  val_batches: 10
