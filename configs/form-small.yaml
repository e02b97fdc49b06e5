# A hybrid small enough to train on two CPU cores in about 20 minutes.
extends: form.yaml
model:
  width: 16
  depth: 3
data:
  count: 400
train:
  epochs: 16
  steps_per_epoch: 1500
  patch: 96
  lr: 4e-3
