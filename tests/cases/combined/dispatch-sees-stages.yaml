# Four invocations come at once to two stages of 1 s, one of which is 1.5 s away. They end at 1 and 2 s near by, at
# 2.5 s far away, and at 3 s near by.
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: cpu, capacity: 8 cores, sharing: time-shared}}}}
    edge: {uplink: {to: cloud, latency: 1.5 s}, nodes: {n: {devices: {kind: cpu, capacity: 8 cores, sharing: time-shared}}}}
workload:
  applications:
    a:
      tasks: {t: {device: cpu, time: 1 s, concurrency: 1}}
      flows: {from: source, to: t}
      workers: unlimited
      replicas: [edge, cloud]
      dispatch: earliest-finish
  invocations: {count: 4}
  requests: {source: edge}
