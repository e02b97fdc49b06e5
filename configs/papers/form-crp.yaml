# Baseline: denoise, flatten the background, stretch the contrast and sharpen, without training.
extends: form-hybrid.yaml
model:
  name: crp
