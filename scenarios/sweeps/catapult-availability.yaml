title: Four ranking designs through a year of failures
extends: catapult-designs.yaml
set:
  workload.invocations: {every: 1 h, from: pod/server, start: 1 s}
  simulation.duration: 1 year
  failures: [{parts: pod/server, mtbf: 30 d, repair: {exponential: 2 d}}]  # assumed, and far worse than real
cases:
  central board:
    set:
      failures: [{parts: [pod/server, pod/board], mtbf: 30 d, repair: {exponential: 2 d}}]
seeds: 10
plots:
  price: null
  power: null
  availability: {type: bars, x: case, y: availability, x_label: Design, from_zero: false}
  response: {type: bars, x: case, y: mean_response_time_s, x_label: Design, y_scale: 1000, y_label: Mean response time (ms)}
