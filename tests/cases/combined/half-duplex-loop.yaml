# 2 MB/s for both ways. Up 0-2; runs 2-2.5, 2.5-3; A back at 4, B at 5. A up by 6, B by 6.5; A back at 8 (no new arrival), B 8.5.
# Window 4-8: arrivals 4, 5: 4, 3.5. Completions 5, 8 (not 4). GPU 1/4.
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: gpu}]}}}
    cam: {uplink: {to: dc, bandwidth: 16 Mbps, duplex: half}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 0.5 s, concurrency: 1}}, flows: [{from: source, to: t, size: 2 MB}, {from: t, to: source, size: 2 MB}], workers: 2, invocations: {clients: 2}}
  requests: {source: cam}
simulation: {warm_up: 4 s, duration: 8 s}
