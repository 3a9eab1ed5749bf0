title: Accelerators in a pool against accelerators tied to hosts
cases:
  tied: {scenario: ../accelerators-tied.yaml}
  pooled: {scenario: ../accelerators-pooled.yaml}
seeds: 10
baseline: {case: tied}
plots:
  waiting: {type: bars, x: case, y: mean_wait_s, x_label: Accelerators}
  response: {type: bars, x: case, y: mean_response_time_s, x_label: Accelerators}
