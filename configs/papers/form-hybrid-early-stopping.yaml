# The same, stopped when validation no longer improves.
extends: form-hybrid.yaml
train:
  epochs: 120
  patience: 5
