# The pipeline starts at the edge (5 s). In the cloud b would be faster, but would slow the tenant of the exclusive GPU.
# So the rounds of 10 and 20 s move nothing. The tenant leaves at 25 s, and the round of 30 s moves b: 2.5 s, score 1.5.
# Its 10 MB arrive at 31.5 s and the pause ends at 32 s. The window holds the rounds of 20, 30 and 40 s.
# In it the tenant is answered in 2 s, and the pipeline in 5, 2.5 and 2.5 s. Of 40 s of deployments 0.5 s are down.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, speed: 4, sharing: exclusive}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps, latency: 500 ms}
      nodes: {box: {devices: [{kind: cpu, capacity: 4 cores}, {kind: gpu}]}}
workload:
  applications:
    tenant:
      tasks: {t: {device: gpu, at: cloud, time: 8 s}}
      invocations: {every: 10 s}
    pipeline:
      tasks:
        a: {device: cpu, needs: 1 core, time: 1 s, state: 100 MB}
        b: {device: gpu, time: 4 s, state: 10 MB}
      flows: [{from: a, to: b}]
      downtime: 0.5 s
      invocations: {start: 2 s, every: 10 s}
  requests:
    - {application: tenant, source: edge, lifetime: 25 s}
    - {application: pipeline, source: edge}
policies: {placement: edge-ward, reconfiguration: {name: no-harm, period: 10 s}}
simulation: {warm_up: 15 s, duration: 45 s}
