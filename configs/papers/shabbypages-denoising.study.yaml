# ShabbyPages, which you supply; NoisyOffice's real scans go in the gallery.
#   inkmend study shabbypages-denoising.study.yaml data.root=DIR gallery=NOISYOFFICE --out OUT
extends: text-deblurring.study.yaml
title: ShabbyPages, denoising
set:
  model.channels: 1
paper:
