# The halves of DAMS and of SAPM, each added to Restormer alone.
extends: module-ablation.study.yaml
title: Inside DAMS and SAPM
variants:
  Restormer:
  directional: {model: {directional: true}}
  multiscale: {model: {multiscale: true}}
  DAMS: {model: {directional: true, multiscale: true}}
  supervision only: {model: {sapm: true, alpha: 0}}
  modulation only: {model: {sapm: true, bce_weight: 0}}
  SAPM: {model: {sapm: true}}
compare_to: Restormer
