model: {name: nafnet, width: 8, encoder_blocks: [0], middle_blocks: 0, decoder_blocks: [0]}
data: {kind: manuscript, count: 3, width: 65, height: 65}
train: {epochs: 2, steps_per_epoch: 2, batch: 2, patch: 16, val_batches: 1}
ocr: {language: none}
