# The pipeline starts at the edge (9 s, 2100). At 10 s the blocker leaves, and a round moves only b up (6 s, 1100).
# The 20 MB of b and the application's 10 MB cross by 13 s; the state of a stays. The pause lasts until 16 s.
# The first run of b is half done by then and ends at 18 s, so its invocation takes 10 s. The second takes 6 s.
# The score is 6/9 + 1100/2100. The bill is 1000 a month for 10 s, 2100 for 16 s and 1100 for 34 s.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, price: 1000/month, speed: 2}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes: {box: {devices: [{kind: cpu, capacity: 4 cores, price: 400/month}, {kind: gpu, price: 2000/month}]}}
workload:
  applications:
    blocker: {tasks: {hold: {device: gpu, at: cloud, time: 1 s}}}
    pipeline:
      tasks:
        a: {device: cpu, needs: 1 core, time: 1 s, state: 1000 MB}
        b: {device: gpu, time: 8 s, state: 20 MB}
      flows: [{from: a, to: b, size: 10 MB}]
      state: 10 MB
      downtime: 3 s
      invocations: {start: 8 s, every: 20 s, count: 2}
  requests:
    - {application: blocker, source: edge, lifetime: 10 s}
    - {application: pipeline, source: edge}
policies: {reconfiguration: {name: satisfaction, when: departure}}
simulation: {duration: 50 s}
