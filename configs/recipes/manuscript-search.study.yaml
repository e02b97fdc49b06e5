# Changes to the paper's recipe, scored on validation pages.
title: Choosing the recipe for manuscripts
base: ../papers/manuscript-docrestormer.yaml
seeds: [1]
measures: [psnr, bf1, cer, ser]
set:
  model: {width: 8, blocks: [1, 1, 1, 1], refinement: 1, stroke_width: 8}
  data.count: 50
  train: {epochs: 5, steps_per_epoch: 350, batch: 2, patch: 48, lr: 1.2e-2, warmup: 0.1}
  test.split: val
variants:
  rate 6e-3: {train: {lr: 6e-3, warmup: 0}}
  rate 1.2e-2, warm-up:
  that, β2 0.95: {train.betas: [0.9, 0.95]}
  that, patches on ink: {train.ink_share: 0.9}
  that, strokes weigh more: {model.masked_weight: 10}
  that, one stage: {model.first_stage: 0}
  rate 3e-3, warm-up, β2 0.95: {train: {lr: 3e-3, warmup: 0.03, betas: [0.9, 0.95]}}
  rate 6e-3, warm-up, β2 0.95: {train: {lr: 6e-3, warmup: 0.03, betas: [0.9, 0.95]}}
  that, on ink, one stage:
    {model.first_stage: 0, train: {lr: 6e-3, warmup: 0.03, betas: [0.9, 0.95], ink_share: 0.75}}
  that, α 0.5:
    {model: {first_stage: 0, alpha: 0.5}, train: {lr: 6e-3, warmup: 0.03, betas: [0.9, 0.95], ink_share: 0.75}}
