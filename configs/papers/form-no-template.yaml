# Ablation: the network sees only the scan.
extends: form-hybrid.yaml
model:
  in_channels: 1
