# A small U-Net on pages that inkmend draws itself; a minute or less on two cores.
model:
  name: unet
  width: 16
  depth: 2
data:
  kind: drawn
  count: 40
train:
  epochs: 8
  steps_per_epoch: 200
  batch: 8
  patch: 64
  lr: 4e-3
  val_batches: 4
