# Steps from the paper's recipe towards form.yaml's, scored on validation pages.
title: Choosing the recipe for forms
base: ../papers/form-hybrid.yaml
measures: [psnr, field_psnr, f_measure, cer]
set:
  model: {width: 8, depth: 3, whole_page: true}
  data.count: 120
  train: {epochs: 5, steps_per_epoch: 400, patch: 64, lr: 1e-2, warmup: 0.05, ink_share: 0.75}
  test: {split: val, exact_fusion: false}
variants:
  paper, rate 4e-3: {model.whole_page: false, test.exact_fusion: true, train: {lr: 4e-3, warmup: 0, ink_share: 0}}
  that, patches on ink: {model.whole_page: false, test.exact_fusion: true, train: {lr: 4e-3, warmup: 0}}
  that, rate 1e-2, warm-up: {model.whole_page: false, test.exact_fusion: true}
  that, whole page:
  that, all patches on ink: {train.ink_share: 1}
  whole page, even light, β2 0.95: {data.even_light: true, train.betas: [0.9, 0.95]}
  that, half batches:
    {data.even_light: true, train: {betas: [0.9, 0.95], batch: 4, steps_per_epoch: 800, lr: 6e-3}}
