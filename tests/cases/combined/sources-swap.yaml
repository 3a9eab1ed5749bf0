# Two sources swap at 10 s, and both CPUs are full. One replica is stopped at once. The other copies 10-20 s and
# pauses to 24 s; the first then copies 24-34 s and pauses to 38 s. Downtime 28 + 4 s; responses 78 and 54 s. The one
# that is stopped pays nothing for 28 s.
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
  source_moves: [{at: 10 s, from: e-0, to: e-1}, {at: 10 s, from: e-1, to: e-0}]
simulation: {duration: 100 s}
