# The breakdown (tier cloud: bill 129.5, 4 invocations) was checked by hand in breakdown.csv.
# pre (time-shared, 1 of 4 cores, 2 s) at the edge -> 2 MB at a reserved 4 Mbps (4 s) +0.5 -> gpu 8 s -> 1 MB shared (1 s) +0.5 = 16.
# Arrivals 0,20,..80; window 5-90: 4 arrivals count; completions 16,36,56,76 -> 4/85.
# Bill: half GPU 42.5 + half link at 2/s 85 + cpu 4*2 s*1/4*1 = 2 -> 129.5. GPU busy 6.5-14.5 x4 and 86.5-90: 35.5 s at half: 1775 J;
# edge node 8 s*100 = 800 -> 2575. cpu use 2/85. Most task time is in the cloud, so the breakdown puts all there.
platform:
  sites:
    cloud: {nodes: {n: {devices: [{kind: gpu, capacity: 16 GB, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 8 Mbps, latency: 0.5 s, price: 7200/h}
      nodes: {n: {power: {idle: 0 W, busy: 100 W}, devices: [{kind: cpu, capacity: 4 cores, sharing: time-shared, price: 3600/h}]}}
workload:
  applications:
    a:
      tasks: {pre: {device: cpu, at: source, time: 2 s}, inf: {device: gpu, needs: 8 GB, time: 8 s}}
      flows: [{from: pre, to: inf, size: 2 MB, bandwidth: 4 Mbps}, {from: inf, to: source, size: 1 MB}]
      invocations: {every: 20 s}
  requests: {source: edge}
simulation: {warm_up: 5 s, duration: 90 s}
