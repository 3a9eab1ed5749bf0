# 2 MB at 1 MB/s on both links at once; the upper link gives .5 in 1..3. Ends 3, 5, 7, + .2.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    hub: {uplink: {to: cloud, bandwidth: 2 MB/s, latency: 0.1 s, trace: [{at: 1 s, bandwidth: 0.5 MB/s}, {at: 3 s, bandwidth: 2 MB/s}]}}
    u: {uplink: {to: hub, bandwidth: 2 MB/s, latency: 0.1 s}}
workload: {applications: {x: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 2 MB, bandwidth: 1 MB/s, forwarding: cut-through}], invocations: {count: 3}, workers: unlimited}}, requests: {source: u}}
