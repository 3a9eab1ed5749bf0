# Round 3 s. Node 1 fails at 5; retry from round 1 on node 2: 14. Up 45 node-s * 10 W + 10 busy s * 90 W.
platform: {sites: {s: {nodes: {n: {count: 3, power: {idle: 10 W, busy: 100 W}, nic: {bandwidth: 1 MB/s}, devices: [{kind: gpu}]}}}}}
workload: {applications: {x: {tasks: {t: {device: gpu, replicas: 2, time: 1 s}}, flows: [{from: t, to: t, size: 2 MB, pattern: ring-all-reduce}], invocations: {count: 1}, repeat: 3, retries: 1}}, requests: {count: 1}}
failures: [{parts: s/n-1, at: 5 s}]
simulation: {duration: 20 s}
