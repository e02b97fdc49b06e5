# The whole of a study in a few seconds: drawn pages, tiny networks, every table and plot.
title: Smoke test
base: ../demo.yaml
seeds: [1, 2, 3]
set:
  model: {width: 8, depth: 1}
  data: {count: 20, width: 192, height: 128}
  train: {epochs: 4, steps_per_epoch: 40, batch: 4, patch: 32, val_batches: 2}
variants:
  crp: {model.name: crp}
  unet:
grid:
  train.lr: [2e-3, 2e-2]
compare_to: unet, train.lr=2e-3
