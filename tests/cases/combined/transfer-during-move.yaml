# t at e-0 gets 40 MB from the hub-side task (0 s) over hub->e-0 (1 MB/s). At 10 the source moves to e-1; the state goes
# e-0->hub->e-1 (other directions, so no sharing); e-1's link is stalled 12-17: copy 10-25, pause 25-29. 25 MB sent by then;
# 15 MB over the new route 29-44; run 11 s: 55. Availability 51/55. Bill 55.
platform:
  sites:
    hub: {nodes: {n: {devices: [{kind: gpu, capacity: 16 GB}]}}}
    e0: {uplink: {to: hub, bandwidth: 8 Mbps}, nodes: &n {n: {devices: [{kind: cpu, capacity: 4 cores, price: 3600/h}]}}}
    e1: {uplink: {to: hub, bandwidth: 8 Mbps, trace: [{at: 12 s, bandwidth: 0 Mbps}, {at: 17 s, bandwidth: 8 Mbps}]}, nodes: *n}
workload:
  applications:
    a:
      tasks: {g: {device: gpu, at: hub, time: 0 s}, t: {device: cpu, at: source, time: 11 s}}
      flows: [{from: g, to: t, size: 40 MB}]
      state: 10 MB
      downtime: 4 s
      invocations: {count: 1}
  requests: {source: e0, lifetime: until-done}
  source_moves: [{at: 10 s, from: e0, to: e1}]
