# Baseline: the U-Net on the scan alone, with L1.
extends: form-hybrid.yaml
model:
  name: unet
  in_channels: 1
