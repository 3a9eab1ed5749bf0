# The copy begins at 2 s. The target is down from 4 to 7 s, so the replica stops. It fetches its state from 7 to 11 s,
# and serves from 13 s. Invocations at 0 and 2 s take 1.5 s, the five from 4 to 12 s fail, and the last takes 0.75 s.
# Bill: 4 s at 1 and 7 s at 2.
platform:
  sites:
    a: {nodes: {s: {devices: [{kind: gpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    b: {nodes: {s: {devices: [{kind: gpu, speed: 2, price: 7200/h, power: {idle: 0 W, busy: 100 W}}]}}}
  links: [{from: a, to: b, bandwidth: 8 Mbps}]
workload:
  applications: {x: {tasks: {t: {device: gpu, at: source, time: 1.5 s}}, state: 4 MB, downtime: 2 s, invocations: {every: 2 s, count: 8}}}
  requests: {source: a}
  source_moves: [{at: 2 s, from: a, to: b}]
failures: [{parts: b/s/gpu, at: 4 s, repair: 3 s}]
simulation: {duration: 20 s}
