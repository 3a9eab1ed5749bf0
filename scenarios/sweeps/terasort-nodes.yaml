title: Terasort of 20 GB on 2 to 256 nodes
cases:
  1 GbE: {scenario: ../terasort-1gbe.yaml}
  10 GbE: {scenario: ../terasort-10gbe.yaml}
  FPGA: {scenario: ../terasort-fpga.yaml}
  FPGA pipelined: {scenario: ../terasort-fpga-pipelined.yaml}
vary:
  platform.sites.lab.nodes.server.count: [2, 4, 8, 16, 32, 64, 128, 256]
plots:
  nodes: {x: platform.sites.lab.nodes.server.count, y: makespan_s, by: case, x_label: Nodes, log_x: true, log_y: true}
