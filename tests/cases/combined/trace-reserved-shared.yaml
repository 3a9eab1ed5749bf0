# Link 10 MB/s; a reserves 4, b shares 6. In 2-5 the link has 2: a gets 2, b stalls. a: 8+6, rest 6 by 6.5, runs to 7.5.
# a leaves at 7 (finishes anyway); b has 12+12, rest 6 at 10 MB/s by 7.6, runs to 8.6. Bill 0.4 x 7.
platform:
  sites:
    dc: {nodes: {s: {count: 2, devices: [{kind: gpu}]}}}
    cam: {uplink: {to: dc, bandwidth: 80 Mbps, price: 3600/h, trace: [{at: 2 s, bandwidth: 16 Mbps}, {at: 5 s, bandwidth: 80 Mbps}]}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 20 MB, bandwidth: 32 Mbps}]}
    b: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 30 MB}]}
  invocations: {count: 1}
  requests: [{source: cam, application: a, lifetime: 7 s}, {source: cam, application: b}]
