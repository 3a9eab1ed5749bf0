title: Queue and mapping policies on a Flow-in-Cloud mesh
scenario: ../fic-multitenant.yaml
vary:
  policies.queue: [fcfs, easy, conservative]
  policies.mapping: [first-free, compact, min-hops]
seeds: 5
baseline: {policies.queue: fcfs}
plots:
  waiting: &bars {type: bars, x: policies.queue, by: policies.mapping, y: mean_wait_s}
  slots: {<<: *bars, y: slot_use}
  fragmentation: {<<: *bars, y: board_fragmentation}
