# The first request runs 0-2 and 2-4, and leaves at 5 with 1 s left of its third run. The second has the GPU from 5 to
# 10 and runs 5-7, 7-9, 9-10. From 10 both leftovers share it, and end at 12. The fourth invocation of each fails.
# Responses: 2, 3, 10 and 2, 3, 5. The GPU is never idle, and is paid for 10 s.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: gpu, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 2 s}}, invocations: {every: 1 s, count: 4}}}
  requests: {source: dc, count: 2, every: 1 s, lifetime: 5 s}
policies: {queue: fcfs}
