# A U-Net with L1 loss on your own pairs.
#   inkmend train configs/pairs.yaml data.root=DIR --out RUN
# DIR holds {train,val,test}/{degraded,clean}, paired by name; val is optional.
model:
  name: unet
data:
  kind: pairs
train:
  lr: 1e-3
  warmup: 0.05
  betas: [0.9, 0.95]
