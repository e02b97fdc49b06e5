# The tax-form paper's methods at a fixed budget (its Tables 5 and 7).
title: Forms at a fixed budget
base: form-hybrid.yaml
seeds: [1, 2, 3]
measures: [psnr, ssim, f_measure, drd_paper, cer, wer, altered_digits]
variants:
  noisy: {base: form-noisy.yaml}
  crp: {base: form-crp.yaml}
  unet: {base: form-unet.yaml}
  unet-prior: {base: form-unet-prior.yaml}
  degan:
    base: form-degan.yaml
    small: {model: {width: 16, depth: 4, discriminator_width: 8}, train: {patch: 32, lr: 1e-3}}
  attention:
    base: form-attention.yaml
    small: {model: {blocks: [1, 1, 1, 1], refinement: 1}, train.patch: 32}
  hybrid:
compare_to: hybrid
paper:
  noisy: {psnr: 14.5045, cer: 0.1538}
  crp: {psnr: 15.4991, cer: 0.1455}
  unet-prior: {psnr: 28.3218, ssim: 0.9841, f_measure: 0.9243}
  degan: {cer: 0.3928, wer: 0.9353}
  hybrid: {psnr: 26.4961, ssim: 0.9607, f_measure: 0.9113, cer: 0.1091, wer: 0.3495}
small:
  model: {width: 8, depth: 3}
  data.count: 120
  train: {epochs: 10, steps_per_epoch: 400, patch: 64, lr: 4e-3}
