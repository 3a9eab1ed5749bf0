# Two sources swap at 10 s on full CPUs. Without state both replicas move at once, and take their work along.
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
    app: {tasks: {t: {device: cpu, at: source, time: 50 s}}, invocations: {count: 1}}
  requests: [{application: app, source: e-0}, {application: app, source: e-1}]
  source_moves: [{at: 10 s, from: e-0, to: e-1}, {at: 10 s, from: e-1, to: e-0}]
simulation: {duration: 100 s}
