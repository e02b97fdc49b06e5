base: nafnet.yaml
