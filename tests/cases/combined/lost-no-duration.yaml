# No duration. GPU fails for ever at 3, arrivals every 1 s x10, 0.5 s each: 3 complete, 7 unavailable; run ends at 9.
# Availability 3/9; energy 1.5x100; throughput "over the makespan" = 3/2.5.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: gpu, power: {idle: 0 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 0.5 s}}, invocations: {every: 1 s, count: 10}}}
  requests: {source: dc}
failures: [{parts: dc/s, at: 3 s}]
