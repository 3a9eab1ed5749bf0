# At 5: #1 ends, #3 starts on r1; node 0 fails (#2 killed, #4 queued); #5 arrives. r1 runs #2 9-13, #4 13-17, #5 17-21.
# Responses 4,4,11,6,13,16: mean 9. Bill 1/s: r0 5+15, r1 30 = 50.
# Energy: node 0 up 20 s x15 + 5 x120 = 900; node 1 30x15 + 20x120 = 2850. Use 25/60.
platform: {sites: {dc: {nodes: {s: {count: 2, power: {idle: 10 W, busy: 30 W}, devices: [{kind: gpu, price: 3600/h, power: {idle: 5 W, busy: 105 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 4 s}}, replicas: 2, retries: 1, invocations: {every: 1 s, count: 6}}}
  requests: {source: dc}
failures: [{parts: dc/s-0, at: 5 s, repair: 10 s}]
simulation: {duration: 30 s}
