# The first tenant keeps the GPU 60% busy until it leaves at 14 s, though its last invocation ends at 12 s.
# A second one would overload it, and is rejected at 13 s. A third comes when the first has left.
platform: {sites: {lab: {nodes: {n: {devices: {kind: gpu, sharing: time-shared}}}}}}
workload:
  applications: {x: {tasks: {t: {device: gpu, time: 3 s}}, invocations: {every: 5 s, start: 4 s}}}
  requests:
    - {lifetime: 14 s}
    - {start: 13 s, lifetime: 2 s, max_response_time: 100 s}
    - {start: 16 s, lifetime: 15 s, max_response_time: 100 s}
