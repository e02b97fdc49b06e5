# Changes to the paper's recipe, scored on validation pages. All but the first have warm-up and a higher rate.
title: Choosing the recipe for manuscripts
base: ../papers/manuscript-docrestormer.yaml
seeds: [1, 2]
measures: [psnr, bf1, cer, ser]
set:
  model: {width: 8, blocks: [1, 1, 1, 1], refinement: 1, stroke_width: 8}
  data.count: 50
  train: {epochs: 5, steps_per_epoch: 350, batch: 2, patch: 48, lr: 1.2e-2, warmup: 0.1}
  test.split: val
variants:
  paper, at a higher rate: {train: {lr: 6e-3, warmup: 0}}
  warm-up:
  shorter memory: {train.betas: [0.9, 0.95]}
  patches on ink: {train.ink_share: 0.9}
  strokes weigh more: {model.masked_weight: 10}
  one stage: {model.first_stage: 0}
