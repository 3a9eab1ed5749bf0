# Every 30 days for ten years, two uploads of 9,000 and 18,000 MB share 1 MB/s, and SimGrid solves them. The first
# takes 18,000 s and the second 27,000 s.
platform:
  sites:
    cloud: {nodes: {n: {count: 2, devices: {kind: gpu}}}}
    edge: {uplink: {to: cloud, bandwidth: 1 MB/s}}
workload:
  applications: {a: {tasks: {t: {device: gpu}}, flows: {from: source, to: t, size: {per_input: 100%}}}}
  invocations: {every: 30 d}
  requests: [{input: 9000 MB}, {input: 18000 MB}]
simulation: {duration: 3600 d, shortcuts: false}
