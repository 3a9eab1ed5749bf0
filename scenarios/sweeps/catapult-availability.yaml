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
vary:
  workload.applications.ranking.fallback: [null, ranking-software]
plots:
  price: null
  power: null
  availability: &bars
    type: bars
    x: case
    y: availability
    by: workload.applications.ranking.fallback
    labels: {case: Design, "~": no fallback, ranking-software: software as the fallback}
  response: {<<: *bars, y: mean_response_time_s, y_scale: 1000, y_label: Mean response time (ms)}
