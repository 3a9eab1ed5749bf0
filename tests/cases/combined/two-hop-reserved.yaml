# 2 s on each link in turn. First link down 3-5: #0 is on the second (past it): ends 5. #1 (1) killed; 5-7, 7-9, 10: 9.
# Bill: 2 links x 0.5 x (12-2).
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: gpu}]}}}
    edge: {uplink: {to: dc, bandwidth: 16 Mbps, price: 3600/h}}
    cam: {uplink: {to: edge, bandwidth: 16 Mbps, price: 3600/h}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 2 MB, bandwidth: 8 Mbps}], workers: 2, retries: 1, invocations: {every: 1 s, count: 2}}}
  requests: {source: cam}
failures: [{parts: cam/uplink, at: 3 s, repair: 2 s}]
simulation: {duration: 12 s}
