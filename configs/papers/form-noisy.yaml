# Baseline: the aligned scan as it is.
extends: form-hybrid.yaml
model:
  name: noisy
