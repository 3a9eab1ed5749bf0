title: Two million invocations on busy links
extends: edge-requests.yaml
workload:
  invocations: {every: {exponential: 2 s}}
simulation: {duration: 8000 s}
