# a comment
seed: 3
model: {name: hybrid, width: 8, depth: 2, fusion: yes}
data:
  kind: form
  form: "~/año 1.pdf"
  curl: &often {probability: 0.3, range: [1, 2]}
  blur:
    <<: *often
    probability: .5
train.lr: 1e-4
train.betas:
  - 0.9
  - '0.95'
