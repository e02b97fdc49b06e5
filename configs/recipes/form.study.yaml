# form.yaml's recipe against the paper's, on the paper's data. Their steps take equally long.
extends: ../papers/forms-comparison.study.yaml
title: The default recipe for forms
measures: [psnr, field_psnr, f_measure, cer, wer, altered_digits, replaced_digits]
set: {data.count: 2000}
variants:
  paper hybrid: {small: {train.lr: 2e-4}}
  paper hybrid, higher rate: {train.lr: 1e-3, small: {train.lr: 4e-3}}
  unet-prior, higher rate: {base: ../papers/form-unet-prior.yaml, train.lr: 1e-3, small: {train.lr: 4e-3}}
  default:
    base: ../form.yaml
    data: {marks: 0, handwriting: 0, pens: 0, curl.probability: 0, light.probability: 0,
           shadow.probability: 0, dither.probability: 0, jpeg.probability: 0}
    small: {train.lr: 1e-2}
compare_to: default
