# Two sources swap at 10 s, and each edge holds only one capture. Only its 20 MB and the application's 10 MB move: 3 s.
# The moves wait for each other and there is no spare room, so one replica is stopped at 10 s.
# The other copies until 13 s and pauses until 14 s. The stopped one then copies and pauses until 18 s.
# That is 1 + 8 s of downtime in 60 s of deployments. The invocations, at 0 and 20 s, all take 3 s.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, capacity: 16 GB}]}}}
    edge:
      count: 2
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes: {box: {devices: [{kind: cpu, capacity: 1 core}]}}
workload:
  applications:
    camera:
      tasks:
        capture: {device: cpu, needs: 1 core, at: source, time: 1 s, state: 20 MB}
        analyse: {device: gpu, needs: 4 GB, time: 1 s, state: 500 MB}
      flows: [{from: capture, to: analyse, size: 10 MB}]
      state: 10 MB
      downtime: 1 s
      invocations: {every: 20 s}
  requests: [{source: edge-0}, {source: edge-1}]
  source_moves:
    - {at: 10 s, from: edge-0, to: edge-1}
    - {at: 10 s, from: edge-1, to: edge-0}
simulation: {duration: 30 s}
