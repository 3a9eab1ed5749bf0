# The first request leaves at 2 s with 2 MB of 4 MB sent. The second reserves the whole link at once, and sends 4 MB
# from 2 to 6 s. The rest follows from 6 to 8 s. The link is always in use, and never more than that.
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu}}}}
    edge: {uplink: {to: cloud, bandwidth: 1 MB/s}}
workload:
  applications: {a: {tasks: {t: {device: gpu}}, flows: {from: source, to: t, size: 4 MB, bandwidth: 1 MB/s}}}
  invocations: {count: 1}
  requests: [{lifetime: 2 s}, {start: 1 s}]
policies: {queue: fcfs}
