# Baseline: a small Restormer on the scan alone, with L1.
extends: form-hybrid.yaml
model:
  name: restormer
  width: 24
  blocks: [1, 2, 2, 4]
  refinement: 2
train:
  batch: 4
  patch: 128
