# The hybrid without each of its parts (Table 8).
extends: forms-comparison.study.yaml
title: Ablation of the hybrid
variants:
  hybrid:
  no content loss: {base: form-no-content-loss.yaml}
  no fusion: {base: form-no-fusion.yaml}
  no template: {base: form-no-template.yaml}
compare_to: hybrid
paper:
  hybrid: {psnr: 26.4961, ssim: 0.9607, f_measure: 0.9113, cer: 0.1091, wer: 0.3495}
  no content loss: {cer: 0.1142, wer: 0.3627}
  no fusion: {psnr: 28.3505, ssim: 0.9827, cer: 0.1124, wer: 0.3588}
  no template: {psnr: 24.2217, ssim: 0.9438, f_measure: 0.8701}
