# The template-guided U-Net, on filled and degraded copies of a blank form that inkmend makes itself.
#   inkmend train configs/form.yaml data.form=BLANK.pdf --out RUN
# Without data.form it takes the project's own form. The published protocol is in papers/.
model:
  name: hybrid
  whole_page: true
data:
  kind: form
  count: 500
  marks: 0.8
  handwriting: 0.3
  pens: 0.5
  curl: {probability: 0.3}
  light: {probability: 0.3}
  shadow: {probability: 0.3}
  dither: {probability: 0.08}
  jpeg: {probability: 0.4}
  even_light: true
train:
  lr: 1e-3
  warmup: 0.05
  ink_share: 0.75
  betas: [0.9, 0.95]
