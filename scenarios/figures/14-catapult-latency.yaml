title: "Catapult (Putnam et al.): throughput against tail latency"
extends: ../sweeps/catapult-designs.yaml
vary:
  workload.invocations.rate: [10000/s, 25000/s, 40000/s, 46000/s, 54000/s, 65000/s, 74000/s]
plots:
  price: null
  power: null
  latency:
    title: Ranking on eight servers
    x: throughput_per_s
    y: p99_response_time_s
    by: case
    y_scale: 1000
    log_y: true
    x_label: Throughput (documents per second)
    y_label: 99th percentile (ms)
    note: >-
      A prediction from assumed stage times, so only the order of the designs says anything. The paper reports 95%
      more throughput for each server at equal latency, for all of ranking.
