title: "Terasort (Takagi et al.), Fig. 9"
cases:
  10 GbE: {scenario: ../terasort-10gbe.yaml}
  FPGA: {scenario: ../terasort-fpga.yaml}
  both ways: {scenario: ../terasort-fpga-duplex.yaml}
  pipelined: {scenario: ../terasort-fpga-pipelined.yaml}
  software limit: {scenario: ../terasort-fpga-software-limit.yaml}
plots:
  fig9:
    type: stacked-bars
    title: "Fig. 9: FPGA links, and three variations"
    x: case
    y: [compute_time_s, other_time_s]
    y_label: Run time (s)
    labels: {case: Network, compute_time_s: CPU, other_time_s: Other, software limit: SW limit}
    published: [{x: 10 GbE, y: 38.0}, {x: FPGA, y: 27.3}]
    note: >-
      CPU time and 10 GbE are calibrated. The FPGA transfers are predictions from the published stage rates. If the
      software limit that holds 10 GbE back stays, FPGA links gain nothing.
