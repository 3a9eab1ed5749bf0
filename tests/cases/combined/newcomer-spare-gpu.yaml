# The first request leaves at 1 s with a run of 10 s in progress, and the second takes its GPU at 2 s. Both runs
# complete. Each request pays for 1 s.
platform: {sites: {dc: {nodes: {s: {count: 2, devices: [{kind: gpu, price: 3600/h}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 10 s}}, invocations: {count: 1}}}
  requests: {source: dc, count: 2, every: 2 s, lifetime: 1 s}
