# Ablation: no loss on the raw output inside the fields.
extends: form-hybrid.yaml
model:
  content_weight: 0
