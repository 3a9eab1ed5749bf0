# The second request waits for the GPU until 20 s, and will then need 70 of the uplink's 100 Mbps.
# The third has room at 2 s, but its 50 Mbps would delay the second, so it waits until that leaves at 30 s.
# The fourth (30 Mbps) fits beside the second, and the fifth ends by 14 s, so both pass.
# The sixth would delay the second if split (200), but passes with both tasks at the edge (400).
# The waits are 0, 19, 28, 0, 0 and 0 s. All but the sixth pay 200 a month, for 170 s together; it pays for 50 s.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu}, {kind: cpu, capacity: 16 cores}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 100 Mbps}
      nodes: {box: {devices: [{kind: cpu, capacity: 16 cores, price: 3200/month}]}}
workload:
  applications:
    gpu20:
      tasks: &gpu
        a: {device: cpu, needs: 1 core, at: source, time: 1 s}
        b: {device: gpu, time: 1 s}
      flows: [{from: a, to: b, bandwidth: 20 Mbps}]
    gpu70: {tasks: *gpu, flows: [{from: a, to: b, bandwidth: 70 Mbps}]}
    cpu50:
      tasks: &cpu
        a: {device: cpu, needs: 1 core, at: source, time: 1 s}
        b: {device: cpu, needs: 1 core, at: cloud, time: 1 s}
      flows: [{from: a, to: b, bandwidth: 50 Mbps}]
    cpu30: {tasks: *cpu, flows: [{from: a, to: b, bandwidth: 30 Mbps}]}
    free50:
      tasks:
        a: {device: cpu, needs: 1 core, at: source, time: 1 s}
        b: {device: cpu, needs: 1 core, time: 1 s}
      flows: [{from: a, to: b, bandwidth: 50 Mbps}]
  requests:
    - {application: gpu20, source: edge, lifetime: 20 s}
    - {application: gpu70, source: edge, start: 1 s, lifetime: 10 s}
    - {application: cpu50, source: edge, start: 2 s, lifetime: 30 s}
    - {application: cpu30, source: edge, start: 3 s, lifetime: 100 s}
    - {application: cpu50, source: edge, start: 4 s, lifetime: 10 s}
    - {application: free50, source: edge, start: 15 s, lifetime: 50 s, minimize: price}
policies: {queue: easy}
