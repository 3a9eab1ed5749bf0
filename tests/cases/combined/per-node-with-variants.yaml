# Three nodes can run one variant or the other, so there are three parts, each with 2 MB of the input.
platform: {sites: {s: {nodes: {small: {count: 3, devices: {kind: cpu}}}}}}
workload:
  applications:
    a:
      input: 6 MB
      tasks: {t: {replicas: per-node, variants: [{device: gpu}, {device: cpu, time: {per_input: 1 s/MB}}]}}
  requests: {count: 1}
