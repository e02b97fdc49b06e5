# The same on faded and worn manuscripts.
extends: manuscripts-ljt.study.yaml
title: Manuscripts, BJT-like
set:
  data.style: bjt
paper:
  Restormer: {psnr: 35.563, cer: 0.0378}
  DocRestormer: {psnr: 35.952, ssim: 0.921, cer: 0.0326, ser: 0.0798}
small:
  data: {count: 30, width: 1600, height: 480}
