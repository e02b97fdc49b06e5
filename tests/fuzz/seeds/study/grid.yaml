title: A study
base: base.yaml
seeds: [1, 2]
measures: [psnr]
set: {train: {epochs: 4}}
small: {train.epochs: 1}
variants:
  a: &a {model.width: 16, small.train.batch: 2}
  b: {<<: *a, base: base.yaml}
grid:
  train: {lr: [1e-3, 2e-3]}
compare_to: a, train.lr=1e-3
paper:
  b, train.lr=2e-3: {psnr: 30}
