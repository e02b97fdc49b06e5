# Baseline: NAFNet as published, trained as the other methods are.
extends: manuscript-docrestormer.yaml
model:
  name: nafnet
  width: 32
  encoder_blocks: [2, 2, 4, 8]
  middle_blocks: 12
  decoder_blocks: [2, 2, 2, 2]
