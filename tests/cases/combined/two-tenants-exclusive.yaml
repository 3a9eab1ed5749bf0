# Exclusive GPUs, ring of two 1 MB steps. A runs 0..1, B 1..2. A step 1 1..2. A2 and B1 share 2..4. A runs 4..5, B2 4..5.
# B runs 5..6, A1 5..6; A2 and B1 6..8: A ends 8; B2 8..9. Bill: 8 run seconds.
platform: {sites: {s: {nodes: {n: {count: 2, power: {idle: 10 W, busy: 100 W}, nic: {bandwidth: 1 MB/s}, devices: [{kind: gpu, sharing: exclusive, price: 3600/h}]}}}}}
workload: {applications: {x: {tasks: {t: {device: gpu, replicas: per-node, time: 1 s}}, flows: [{from: t, to: t, size: 2 MB, pattern: ring-all-reduce}], invocations: {count: 1}, repeat: 2}}, requests: {count: 2}}
