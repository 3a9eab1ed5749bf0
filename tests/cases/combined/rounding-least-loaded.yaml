# Every 0.1, 0.2 each, no queue. Window 0.3-3: 27 arrivals. s-0 down 0.7-1.3: 0.6 killed; 0.8, 1.0, 1.2 refused.
# Completions in (0.3,3]: arrivals 0.2..2.8 less 4 = 23. Busy: r0 0.4+1.7, r1 1.0+1.6 = 4.7 s. Bill 5.4-0.6.
platform: {sites: {dc: {nodes: {s: {count: 2, devices: [{kind: gpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 0.2 s}}, replicas: 2, queue: 0, dispatch: least-loaded, invocations: {every: 0.1 s}}}
  requests: {source: dc}
failures: [{parts: dc/s-0, at: 0.7 s, repair: 0.6 s}]
simulation: {warm_up: 0.3 s, duration: 3 s}
