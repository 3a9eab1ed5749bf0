# An input takes 1 s a MB at the edge. The cloud is ten times as fast and 2 s away. So 1 MB stays, for 1 s, and 10 MB
# go, for 3 s.
platform:
  sites:
    cloud: {nodes: {n: {count: 2, devices: {kind: cpu, speed: 10}}}}
    edge: {uplink: {to: cloud, latency: 2 s}, nodes: {n: {count: 2, devices: {kind: cpu}}}}
workload:
  applications:
    a: {tasks: {t: {device: cpu, time: {per_input: 1 s/MB}}}, flows: {from: source, to: t}, replicas: [edge, cloud], dispatch: earliest-finish}
  invocations: {count: 1}
  requests: [{source: edge, input: 1 MB}, {source: edge, input: 10 MB}]
