# Each task offers 0.6 cores. The first request puts s at the user and t, which would overload that, at the edge: 1.3 s.
# The second has both at the edge, beside a load of 0.3: C is 0.18 / 1.3, so 0.1 + 1.2 (1 + C / 1.4) = 1.41868 s.
# The third would overload both and goes to the cloud: 1.45 s for 200.
# The fourth comes when the first has left, and puts s at the user. With t at the edge it would take 1.6375 s, over its
# limit, so t goes to the cloud: 1.45 s for 100.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: cpu, capacity: 8 cores, price: 800/month}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 1 Gbps, latency: 150 ms}
      nodes: {box: {devices: [{kind: cpu, capacity: 2 cores, sharing: time-shared}]}}
    user:
      uplink: {to: edge, bandwidth: 1 Gbps, latency: 100 ms}
      nodes: {box: {devices: [{kind: cpu, capacity: 1 core, sharing: time-shared}]}}
workload:
  applications:
    chain:
      tasks:
        s: {device: cpu, needs: 1 core, time: 0.6 s}
        t: {device: cpu, needs: 1 core, time: 0.6 s}
      flows: [{from: source, to: s}, {from: s, to: t}]
      workers: unlimited
      invocations: {every: 1 s}
  requests:
    - {source: user, lifetime: 10 s}
    - {source: user, start: 1 s}
    - {source: user, start: 2 s}
    - {source: user, start: 12 s, max_response_time: 1.5 s}
policies: {placement: edge-ward}
simulation: {duration: 20 s}
