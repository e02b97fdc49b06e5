# The strength α with which the stroke prior modulates the decoder.
extends: manuscripts-ljt.study.yaml
title: Strength of the modulation
grid:
  model.alpha: [0, 0.05, 0.1, 0.2, 0.5, 1]
compare_to: model.alpha=0.1
