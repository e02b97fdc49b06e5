# The same methods, each stopped when validation no longer improves (Table 6).
extends: forms-comparison.study.yaml
title: Forms with early stopping
set:
  train: {epochs: 120, patience: 5}
paper:
  hybrid: {cer: 0.1072, wer: 0.3175}
small:
  train.epochs: 24
