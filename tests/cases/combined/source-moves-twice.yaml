# Source e-0 -> e-1 at 10: copy 10-20, pause from 20. At 22 it moves to e-2: called off (2 s paused); copy 22-32, pause 32-36.
# The run of 50 s stands still 6 s: 56. Bill 100. Energy 50*100. Allocation (36 + 12 + 78)/300.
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
  requests: {application: app, source: e-0}
  source_moves: [{at: 10 s, from: e-0, to: e-1}, {at: 22 s, from: e-1, to: e-2}]
simulation: {duration: 100 s}
