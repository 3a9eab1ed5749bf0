# fat-tree:4x2 with 2 of 4 spines down from the start: 4 flows of 1 MB over 2 paths, 2 each, take 2 s.
platform: {sites: {s: {nodes: {n: {count: 8, devices: [{kind: gpu}]}}, fabrics: {net: {topology: 'fat-tree:4x2', members: n, cable: {bandwidth: 1 MB/s}}}}}}
workload:
  applications: {x: {tasks: {a: {device: gpu, replicas: 4}, b: {device: gpu, replicas: 4}}, flows: [{from: a, to: b, size: 4 MB}], invocations: {count: 1}}}
  requests: {count: 1, start: 1 s}
failures: [{parts: [s/net/switch-10, s/net/switch-12], at: 0 s}]
