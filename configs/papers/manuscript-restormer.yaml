# The paper's baseline: DocRestormer without its modules.
extends: manuscript-docrestormer.yaml
model:
  dcle: false
  directional: false
  multiscale: false
  sapm: false
