# a reserves the whole link, sends 0-1 s, leaves at 2 s and computes to 101 s. b arrives at 10 s and has the link to
# itself: it sends 10-11 s and runs to 12 s. Bill 2.
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: gpu}, {kind: cpu}]}}}
    cam: {uplink: {to: dc, bandwidth: 8 Mbps, price: 3600/h}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 100 s}}, flows: [{from: source, to: t, size: 1 MB, bandwidth: 8 Mbps}]}
    b: {tasks: {t: {device: cpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 MB}]}
  invocations: {count: 1}
  requests: [{source: cam, application: a, lifetime: 2 s}, {source: cam, application: b, start: 10 s}]
