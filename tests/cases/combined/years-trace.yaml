# At day 700 (t0): r reserves 4 of 8 Mbps and sends 5400 MB (3 h); s shares the rest and sends 3600 MB (2 h).
# Trace: t0+1h 2 Mbps (r gets 2, s stalls); t0+2h 0; t0+3h 8. r: 1800+900+0, 2700 left = 1.5 h: t0+4.5h = 16200, +1 s run.
# s: 1800, stalls to 3 h, 1800 more: 14400 +1. Mean 15301. Bill: half the link at 1/s for 16201 s = 8100.5.
platform:
  sites:
    cloud: {nodes: {n: {count: 2, devices: [{kind: gpu, capacity: 16 GB}]}}}
    edge:
      uplink:
        to: cloud
        bandwidth: 8 Mbps
        price: 3600/h
        trace: [{at: 16801 h, bandwidth: 2 Mbps}, {at: 16802 h, bandwidth: 0 Mbps}, {at: 16803 h, bandwidth: 8 Mbps}]
workload:
  applications:
    r: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 5400 MB, bandwidth: 4 Mbps}]}
    s: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 3600 MB}]}
  invocations: {count: 1}
  requests: [{application: r, start: 700 d, lifetime: until-done}, {application: s, start: 700 d, lifetime: until-done}]
simulation: {duration: 3 year}
