# Ablation: the network's output is the result.
extends: form-hybrid.yaml
model:
  fusion: false
