# Two fit in memory, take 2x1.5 = 3 s. Third starts at 3, is killed at 4, reruns 6-8. Responses 3,3,8.
# Bill by largest share (memory 0.4): 0.8x3 + 0.4x3 = 3.6. Node: busy 6 s x 50 W, down 2 s. Use by cores (0.5x3+0.25x3)/8.
platform: {sites: {dc: {nodes: {s: {power: {idle: 10 W, busy: 50 W}, devices: [{kind: cpu, capacity: {cores: 4, memory: 10 GB}, sharing: time-shared, when_full: wait, slowdown: 50%, price: 3600/h}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: cpu, needs: {cores: 1, memory: 4 GB}, time: 2 s}}, workers: unlimited, retries: 1, invocations: {count: 3}}}
  requests: {source: dc}
failures: [{parts: dc/s, at: 4 s, repair: 2 s}]
