# LeNet-5 on two boards. The split is published; times and sizes are assumed.
applications:
  lenet-pi:
    one_site: true
    slice: &lenet
      file: lenet5.json
      times: {convolve: 400 us, classify: 150 us}
      sizes: {default: 3.2 kB}
    flows:
      - {from: source, to: convolve, size: 3.136 kB}
      - {from: classify, to: source, size: 40 B}
  lenet-pcie:  # the host's card is one more end on the fabric
    one_site: true
    slice: *lenet
    tasks:
      feed: {device: card}
      drain: {device: card, with: feed}
    flows:
      - {from: source, to: feed, size: 3.136 kB}
      - {from: feed, to: convolve, size: 3.136 kB}
      - {from: classify, to: drain, size: 40 B}
      - {from: drain, to: source, size: 40 B}
