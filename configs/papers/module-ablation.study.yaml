# Every subset of DocRestormer's three modules.
extends: manuscripts-ljt.study.yaml
title: DocRestormer's modules
base: manuscript-restormer.yaml
variants:
  Restormer:
  DCLE: {model: {dcle: true}}
  DAMS: {model: {directional: true, multiscale: true}}
  SAPM: {model: {sapm: true}}
  DCLE + DAMS: {model: {dcle: true, directional: true, multiscale: true}}
  DCLE + SAPM: {model: {dcle: true, sapm: true}}
  DAMS + SAPM: {model: {directional: true, multiscale: true, sapm: true}}
  DocRestormer: {base: manuscript-docrestormer.yaml}
compare_to: Restormer
paper:
  Restormer: {psnr: 23.768, cer: 0.0718, ser: 0.1710}
  DocRestormer: {psnr: 24.364, ssim: 0.770, cer: 0.0593, ser: 0.1446}
