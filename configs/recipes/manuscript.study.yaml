# manuscript.yaml's recipe against the paper's. The network is the same, so their steps take equally long.
extends: ../papers/manuscripts-ljt.study.yaml
title: The default recipe for manuscripts
seeds: [1, 2, 3]
variants:
  paper: {small: {train.lr: 3e-4}}
  paper, higher rate: {train.lr: 1e-3, small: {train.lr: 6e-3}}
  default: {base: ../manuscript.yaml}
compare_to: default
