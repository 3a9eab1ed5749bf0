# 7 at once; 4 workers, 1 queued, 2 refused. pre ends 1,2,3,4. The third fills the batch as its wait ends (3): 3-8.
# #3 runs 8-11. #4 gets a worker at 8, pre to 9, waits to 11, 11-14. Responses 8,8,8,11,14. GPU 11 s.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: cpu, capacity: 4 cores}, {kind: gpu, sharing: exclusive, price: 3600/h}]}}}}}
workload:
  applications:
    a:
      tasks: {pre: {device: cpu, time: 1 s, concurrency: 1}, inf: {device: gpu, time: 3 s, batch: {size: 3, wait: 2 s, time_per_item: 1 s}}}
      flows: [{from: pre, to: inf}]
      workers: 4
      queue: 1
      invocations: {count: 7}
  requests: {source: dc}
