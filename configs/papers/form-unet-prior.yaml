# Baseline: the U-Net on the scan and the blank, with L1 and no fusion.
extends: form-hybrid.yaml
model:
  name: unet
  in_channels: 2
