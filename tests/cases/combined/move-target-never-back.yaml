# The source moves at 2 s, and the only GPU there fails for good at 4 s. From then the deployment is down, and in the
# end lost. The invocations at 0 and 2 s complete. Availability 4/20.
platform:
  sites:
    a: {nodes: {s: {devices: [{kind: gpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    b: {nodes: {s: {devices: [{kind: gpu, speed: 2, price: 7200/h, power: {idle: 0 W, busy: 100 W}}]}}}
  links: [{from: a, to: b, bandwidth: 8 Mbps}]
workload:
  applications: {x: {tasks: {t: {device: gpu, at: source, time: 1.5 s}}, state: 4 MB, downtime: 2 s, invocations: {every: 2 s, count: 8}}}
  requests: {source: a}
  source_moves: [{at: 2 s, from: a, to: b}]
failures: [{parts: b/s/gpu, at: 4 s}]
simulation: {duration: 20 s}
