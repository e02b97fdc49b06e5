# Steps from the paper's recipe towards form.yaml's, scored on validation pages. Each variant adds to the one before.
title: Choosing the recipe for forms
base: ../papers/form-hybrid.yaml
measures: [psnr, field_psnr, f_measure, cer]
set:
  model: {width: 8, depth: 3}
  data.count: 120
  train: {epochs: 5, steps_per_epoch: 400, patch: 64, lr: 4e-3}
  test.split: val
variants:
  paper, at a higher rate:
  patches on ink: {train: {ink_share: 0.75}}
  warm-up: {train: {ink_share: 0.75, warmup: 0.05, lr: 1e-2}}
  whole page:
    {model.whole_page: true, test.exact_fusion: false, train: {ink_share: 0.75, warmup: 0.05, lr: 1e-2}}
  all patches on ink:
    {model.whole_page: true, test.exact_fusion: false, train: {ink_share: 1, warmup: 0.05, lr: 1e-2}}
