# Run 0..1; state 1..2; pause 2..3. 1 of 4 MB sent; 3 MB at 2 MB/s: 4.5; step 2: 6.5. Round 2: 1 + 4: 11.5.
platform:
  sites:
    hub: {}
    a: {uplink: {to: hub, bandwidth: 1 MB/s}, nodes: {n: {count: 2, devices: [{kind: gpu}]}}, fabrics: {net: {topology: 'full:2', members: n, cable: {bandwidth: 1 MB/s}}}}
    b: {uplink: {to: hub, bandwidth: 1 MB/s}, nodes: {n: {count: 2, devices: [{kind: gpu}]}}, fabrics: {net: {topology: 'full:2', members: n, cable: {bandwidth: 2 MB/s}}}}
workload:
  applications: {x: {tasks: {t: {device: gpu, replicas: 2, at: source, time: 1 s}}, flows: [{from: t, to: t, size: 8 MB, pattern: ring-all-reduce}], invocations: {count: 1}, repeat: 2, state: 1 MB, downtime: 1 s}}
  requests: {source: a}
  source_moves: [{at: 1 s, from: a, to: b}]
