# The tax-form paper's DE-GAN baseline. Adam's settings are those of pix2pix.
extends: form-hybrid.yaml
model:
  name: degan
  width: 32
  depth: 5
  discriminator_width: 32
  adversarial_weight: 1
train:
  batch: 16
  patch: 128
  betas: [0.5, 0.999]
  weight_decay: 0
