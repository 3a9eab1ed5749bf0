# At 10 s each of two sources moves on by one site. The front replica copies 10-20 s and pauses to 24 s. The other is
# promised its room, serves on, copies 24-34 s and pauses to 38 s. Each loses 4 s.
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
    app: {tasks: {t: {device: cpu, at: source, time: 50 s}}, state: 10 MB, downtime: 4 s, invocations: {count: 1}}
  requests: [{application: app, source: e-0}, {application: app, source: e-1}]
  source_moves: [{at: 10 s, from: e-0, to: e-1}, {at: 10 s, from: e-1, to: e-2}]
simulation: {duration: 100 s}
