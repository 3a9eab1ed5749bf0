# In 1 s, 3 rounds, out 1 s: 5. One worker, queue 1: 5, 10, third refused.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    u: {uplink: {to: cloud, bandwidth: 1 MB/s}}
workload:
  applications: {x: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 MB}, {from: t, to: source, size: 1 MB}], repeat: 3, queue: 1, invocations: {count: 3}}}
  requests: {source: u}
