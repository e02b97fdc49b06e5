# The same folders, with the clean pages made black and white.
extends: shabbypages-denoising.study.yaml
title: ShabbyPages, binarisation
set:
  data.binarise: true
