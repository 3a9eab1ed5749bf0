title: "Terasort (Takagi et al.), Table 6"
scenario: ../terasort-block.yaml
cases:
  DMA: {set: {platform.sites.lab.nodes.server.nic.stages: [{bandwidth: 5.133 GB/s}, {bandwidth: 5.133 GB/s}]}}
  FIFOs: {set: {platform.sites.lab.nodes.server.nic.stages: [{bandwidth: 4 GB/s}, {bandwidth: 4 GB/s}]}}
  serial: {set: {platform.sites.lab.nodes.server.nic.stages: [{bandwidth: 32 Gbps, latency: 200 ns}]}}
  all: {}
plots:
  table6:
    type: bars
    title: "Table 6: one block through each part"
    x: case
    y: makespan_s
    y_scale: 1000
    x_label: Part of the link
    y_label: Time (ms)
    published: [{x: DMA, y: 1.59}, {x: FIFOs, y: 2.048}, {x: serial, y: 1.024}, {x: all, y: 4.662}]
    note: A prediction from the published rates, with the block size of 4,096,000 bytes that the table implies.
