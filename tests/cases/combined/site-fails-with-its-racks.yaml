# The task runs 0-1 s. Its reply crosses the bus 1-5 s, and would cross the uplink of the rack 5-9 s. But the site
# fails at 6 s, and that link with it.
platform:
  sites:
    dc: {nodes: {s: {devices: [{kind: cpu, bus: {bandwidth: 8 Mbps}}], rack: {size: 2, uplink: {bandwidth: 8 Mbps}}}}}
workload:
  applications:
    a: {tasks: {t: {device: cpu, time: 1 s}}, flows: [{from: t, to: source, size: 4 MB, bandwidth: 8 Mbps}]}
  invocations: {count: 1}
  requests: [{source: dc}]
failures: [{parts: dc, at: 6 s}]
