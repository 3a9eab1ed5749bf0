# Jobs of several shapes for an STDM fabric. All is assumed.
applications:
  chain:
    one_site: true
    tasks:
      a: &board {device: fpga, time: 2 ms}
      b: *board
      c: *board
    flows:
      - {from: a, to: b, size: 100 kB}
      - {from: b, to: c, size: 100 kB}
  fan:
    one_site: true
    tasks:
      split: *board
      work: {device: fpga, time: 5 ms, replicas: 6}
      merge: *board
    flows:
      - {from: split, to: work, pattern: broadcast, size: 200 kB}
      - {from: work, to: merge, size: 60 kB}
  exchange:
    one_site: true
    tasks:
      rows: {device: fpga, time: 4 ms, replicas: 8}
      columns: {device: fpga, time: 4 ms, replicas: 8}
    flows:
      - {from: rows, to: columns, pattern: all-to-all, size: 4 MB}
