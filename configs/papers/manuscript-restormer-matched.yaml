# Baseline: Restormer with about as many parameters as DocRestormer.
extends: manuscript-restormer.yaml
model:
  refinement: 10
