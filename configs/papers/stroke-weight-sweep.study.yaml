# The weight λs of the stroke losses.
extends: manuscripts-ljt.study.yaml
title: Weight of the stroke losses
grid:
  model.stroke_weight: [0, 0.01, 0.05, 0.1, 0.5, 1]
compare_to: model.stroke_weight=0.1
