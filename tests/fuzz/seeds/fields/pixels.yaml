unit: px
image_dpi: 200
fields:
  - &first {name: a, box: [10, 10, 300, 40], holds: date, align: right}
  - {<<: *first, name: b, cells: 8, page: 2, scored: true}
  - name: c
    box: [10.5, 100, 30, 30]
    kind: check
    group: g
