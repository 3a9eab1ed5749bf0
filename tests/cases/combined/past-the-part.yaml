# CPU fails for ever at 3, as #1 ends on it. #0 b 2-5, #1 b 5-8 (both past it); #2 killed; #3, #4 unavailable.
# Availability 0.3; bill 1.5x3; GPU 6/10; CPU (2+2+1)x0.25/10.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: cpu, capacity: 4 cores, price: 3600/h}, {kind: gpu, price: 3600/h}]}}}}}
workload:
  applications:
    x:
      tasks: {a: {device: cpu, needs: 2 cores, uses: 1 core, time: 2 s}, b: {device: gpu, concurrency: 1, time: 3 s}}
      flows: [{from: a, to: b}]
      workers: unlimited
      invocations: {every: 1 s, count: 5}
  requests: {source: dc}
failures: [{parts: dc/s/cpu, at: 3 s}]
simulation: {duration: 10 s}
