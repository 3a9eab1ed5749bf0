title: Two million invocations over shared links, as in scripts/peers/edge_requests_simpy.py
platform:
  sites:
    cloud:
      count: 5
      nodes: &server {server: {devices: [{kind: gpu, capacity: 1 TB}]}}
    carrier:
      count: 20
      uplink: {to: cloud, bandwidth: 100 Mbps, latency: 1 ms}
      nodes: *server
    user:
      count: 60
      uplink: {to: carrier, bandwidth: 10 Mbps, latency: 1 ms}
      nodes: *server
workload:
  applications:
    analysis:
      tasks:
        analyse: {device: gpu, needs: 25 GB, uses: 1 GB, time: 5.8 s}  # room for so many at once that none is slowed
      flows: [{from: source, to: analyse, size: 0.2 MB}]
      workers: unlimited
  invocations: {every: {exponential: 60 s}}
  # Application i is fed from user site i % 60, and runs (i / 60 + i % 60) % 3 links above it.
  requests:
    - {count: 180, in_turn: true, mix: [{pin_above: 0}, {pin_above: 1}, {pin_above: 2}]}
    - {count: 180, in_turn: true, mix: [{pin_above: 1}, {pin_above: 2}, {pin_above: 0}]}
    - {count: 140, in_turn: true, mix: [{pin_above: 2}, {pin_above: 0}, {pin_above: 1}]}
simulation: {duration: 240000 s}
