# pairs.yaml's recipe against the tax-form paper's, on the pairs in data.root=DIR.
title: The default recipe for pairs
base: ../pairs.yaml
seeds: [1, 2, 3]
measures: [psnr, ssim, f_measure]
variants:
  paper: {train: {lr: 2e-4, warmup: 0, betas: [0.9, 0.999]}}
  paper, higher rate: {train: {warmup: 0, betas: [0.9, 0.999]}}
  default:
compare_to: default
small:
  model: {width: 8, depth: 2}
  train: {epochs: 4, steps_per_epoch: 250, patch: 48, lr: 1e-2}
