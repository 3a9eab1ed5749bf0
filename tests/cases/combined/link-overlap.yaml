# Alone: 4+1 up, 2 run, 1+1 down = 9. Link down 2-7 and 5-10, so 2-10. #0 killed in transfer, 10-19 (19).
# #1 (6) unavailable. #2 (12) runs 19-28 (16). Availability 32/40, bill 32.
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: gpu, price: 3600/h}]}}}
    cam: {uplink: {to: dc, bandwidth: 8 Mbps, latency: 1 s}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 2 s}}, flows: [{from: source, to: t, size: 4 MB}, {from: t, to: source, size: 1 MB}], retries: 2, invocations: {every: 6 s, count: 3}}
  requests: {source: cam}
failures: [{parts: cam/uplink, at: 2 s, repair: 5 s}, {parts: cam/uplink, at: 5 s, repair: 5 s}]
simulation: {duration: 40 s}
