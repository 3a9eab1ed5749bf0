title: "Terasort (Takagi et al.), Fig. 3"
cases:
  1 GbE: {scenario: ../terasort-1gbe.yaml}
  10 GbE: {scenario: ../terasort-10gbe.yaml}
plots:
  fig3:
    type: stacked-bars
    title: "Fig. 3: where the time goes"
    x: case
    y: [compute_time_s, other_time_s]
    y_label: Run time (s)
    labels: {case: Network, compute_time_s: CPU, other_time_s: Other}
    published: [{x: 1 GbE, y: 73.0}, {x: 10 GbE, y: 38.0}]
    note: Calibrated.
