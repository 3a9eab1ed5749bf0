# Two time-shared GPUs. Tenant h (first) runs 0-10 on s-0 with 8 GB. a has a replica on each; least-loaded counts h's:
# #0 (1) s-1; #1 (2) tie, to the first replica, which is on s-1 (fewest tenants): 8 GB fits. #2 (3) s-0: 12 GB, out of memory.
# #0, #1 share s-1: #0 has 3 left at 2, ends 8; #1 ends 9. Responses 10,7,7.
platform: {sites: {dc: {nodes: {s: {count: 2, devices: [{kind: gpu, capacity: 10 GB, sharing: time-shared}]}}}}}
workload:
  applications:
    h: {tasks: {t: {device: gpu, needs: 8 GB, time: 10 s}}, invocations: {count: 1}}
    a: {tasks: {t: {device: gpu, needs: 4 GB, time: 4 s}}, replicas: 2, workers: unlimited, dispatch: least-loaded, invocations: {start: 1 s, every: 1 s, count: 3}}
  requests: [{source: dc, application: h}, {source: dc, application: a}]
