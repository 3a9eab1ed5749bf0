# Round 1: 1 + 6*1.1 = 7.6. Cable 0-1 fails at 8 while ranks compute: rerouted, 0->1 has 3 hops: 1 + 6*1.3 = 8.8. 16.4.
platform: {sites: {s: {nodes: {n: {count: 4, devices: [{kind: gpu}]}}, fabrics: {net: {topology: 'ring:4', members: n, cable: {bandwidth: 1 MB/s, latency: 0.1 s}}}}}}
workload: {applications: {x: {tasks: {t: {device: gpu, replicas: 4, time: 1 s}}, flows: [{from: t, to: t, size: 4 MB, pattern: ring-all-reduce}], invocations: {count: 1}, repeat: 2}}, requests: {count: 1}}
failures: [{parts: s/net/0-1, at: 8 s}]
