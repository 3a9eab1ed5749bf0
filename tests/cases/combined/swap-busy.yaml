# Two sources swap at 10 s on full CPUs. One replica is stopped 10-38 s, and the other pauses 20-24 s. Invocations
# that arrive meanwhile queue.
platform:
  sites:
    hub: {}
    e:
      count: 3
      uplink: {to: hub, bandwidth: 8 Mbps}
      nodes: {n: {devices: [{kind: cpu, capacity: 4 cores, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}
workload:
  applications:
    hold: {tasks: {t: {device: cpu, at: source, time: 1 s}}}
    app: {tasks: {t: {device: cpu, at: source, time: 1 s}}, state: 10 MB, downtime: 4 s, invocations: {every: 10 s, start: 5 s}}
  requests: [{application: app, source: e-0}, {application: app, source: e-1}]
  source_moves: [{at: 10 s, from: e-0, to: e-1}, {at: 10 s, from: e-1, to: e-0}]
simulation: {duration: 100 s}
