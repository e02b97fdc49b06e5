# A U-Net with L1 loss on your own pairs. Every other key keeps its default (docs/config.md).
#   inkmend train configs/pairs.yaml data.root=DIR --out RUN
# DIR holds {train,val,test}/{degraded,clean}, paired by name; val is optional.
model:
  name: unet
data:
  kind: pairs
