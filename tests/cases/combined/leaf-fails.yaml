# Ranks on boards 0, 1; their leaf fails for good at 2, in the ring. Placed anew on 2, 3: 2 + 1 + 2 = 5.
platform: {sites: {s: {nodes: {n: {count: 4, devices: [{kind: gpu}]}}, fabrics: {net: {topology: 'fat-tree:2x2', members: n, cable: {bandwidth: 1 MB/s}}}}}}
workload: {applications: {x: {tasks: {t: {device: gpu, replicas: 2, time: 1 s}}, flows: [{from: t, to: t, size: 2 MB, pattern: ring-all-reduce}], invocations: {count: 1}, retries: 1}}, requests: {count: 1}}
failures: [{parts: s/net/switch-4, at: 2 s}]
