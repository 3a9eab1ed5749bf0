# 10 MB from a at 1 MB/s; at 4 the source moves to b (2 MB/s): rest 6 MB by 7. a's link fails at 5: not used any more, harmless.
# Run 7-8. Client again at 8: 5+1 = 6, ends 14; until-done. Bill 14.
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: gpu, price: 3600/h}]}}}
    a: {uplink: {to: dc, bandwidth: 8 Mbps}}
    b: {uplink: {to: dc, bandwidth: 16 Mbps}}
workload:
  applications: {x: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 10 MB}], invocations: {clients: 1, count: 2}}}
  requests: {source: a, lifetime: until-done}
  source_moves: [{at: 4 s, from: a, to: b}]
failures: [{parts: a/uplink, at: 5 s}]
