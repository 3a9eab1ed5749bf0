# Source moves at 1; state: 13.01*.02 + 1 = 1.2602; pause 2.2602..2.7602; invocation at 2.5 ends 3.7602.
platform:
  sites:
    hub: {}
    a: {uplink: {to: hub, bandwidth: 1 MB/s, latency: 10 ms}, nodes: {box: {devices: [{kind: gpu}]}}}
    b: {uplink: {to: hub, bandwidth: 1 MB/s, latency: 10 ms}, nodes: {box: {devices: [{kind: gpu}]}}}
workload:
  applications: {x: {tasks: {t: {device: gpu, at: source, time: 1 s}}, state: 0.97 MB, downtime: 0.5 s, invocations: {count: 1, start: 2.5 s}}}
  requests: {source: a}
  source_moves: [{at: 1 s, from: a, to: b}]
simulation: {network: tcp, duration: 10 s}
