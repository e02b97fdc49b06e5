---
model: {name: nafnet, width: 8, encoder_blocks: [1], decoder_blocks: [1], middle_blocks: 1}
data: {kind: manuscript, style: bjt, font: A B}
ocr: {language: eng+spa, command: [read, "{image}", 'a: b']}
measures:
  mine:
    command: [score, --in=x]
    folder: |-
      some/where
    better: lower
