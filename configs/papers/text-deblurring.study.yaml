# The public text-deblurring set (Hradiš et al., BMVC 2015), which you supply; HDC2021's photos go in the gallery.
#   inkmend study text-deblurring.study.yaml data.root=DIR gallery=HDC2021 --out OUT
title: Text deblurring
base: manuscript-docrestormer.yaml
set:
  model.channels: 3
  data.kind: pairs
  ocr.language: eng
variants:
  NAFNet:
    base: manuscript-nafnet.yaml
    small: {model: {encoder_blocks: [1, 1, 1, 1], middle_blocks: 1, decoder_blocks: [1, 1, 1, 1]}}
  Restormer: {base: manuscript-restormer.yaml}
  DocRestormer:
compare_to: Restormer
paper:
  DocRestormer: {psnr: 28.459, ssim: 0.971, lpips: 0.016}
small:
  model: {width: 8, blocks: [1, 1, 1, 1], refinement: 1, stroke_width: 8}
  train: {epochs: 10, steps_per_epoch: 350, batch: 2, patch: 48, lr: 6e-3}
