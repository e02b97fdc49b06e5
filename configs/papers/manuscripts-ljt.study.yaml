# DocRestormer and its baselines on blurred manuscripts. The paper's figures are of its own scans and recogniser.
title: Manuscripts, LJT-like
base: manuscript-docrestormer.yaml
seeds: [1, 2, 3, 4, 5]
measures: [psnr, ssim, bf1, cldice, cer, ser]
variants:
  NAFNet:
    base: manuscript-nafnet.yaml
    small: {model: {encoder_blocks: [1, 1, 1, 1], middle_blocks: 1, decoder_blocks: [1, 1, 1, 1]}}
  Restormer: {base: manuscript-restormer.yaml}
  Restormer-Matched:
    base: manuscript-restormer-matched.yaml
    small: {model.refinement: 4}  # as many FLOPs as the small DocRestormer
  DocRestormer:
compare_to: Restormer
paper:
  NAFNet: {ssim: 0.772, cer: 0.0987, ser: 0.2332}
  Restormer: {psnr: 23.768, cer: 0.0718, ser: 0.1710}
  DocRestormer: {psnr: 24.364, ssim: 0.770, cer: 0.0593, ser: 0.1446}
small:
  model: {width: 8, blocks: [1, 1, 1, 1], refinement: 1, stroke_width: 8}
  data.count: 50
  train: {epochs: 10, steps_per_epoch: 350, batch: 2, patch: 48, lr: 6e-3}
