# 4 nodes in racks of 2, fat-pipe rack uplinks 1 MB/s, nics 2 MB/s. Two tenants' rings, 1 MB messages:
# each has 1 MB/s of nic and all of the pipe: 6 steps of 1 s. Alone also 6 (pipe).
platform: {sites: {s: {nodes: {n: {count: 4, nic: {bandwidth: 2 MB/s}, rack: {size: 2, uplink: {bandwidth: 1 MB/s, fat_pipe: true}}, devices: [{kind: gpu, sharing: time-shared}]}}}}}
workload:
  applications: {x: {tasks: {t: {device: gpu, replicas: per-node}}, flows: [{from: t, to: t, size: 4 MB, pattern: ring-all-reduce}], invocations: {count: 1}}}
  requests: {count: 2}
