title: Busy links on a platform 100 times the size
extends: edge-requests-x100.yaml
workload:
  invocations: {every: {exponential: 2 s}}
simulation: {duration: 80 s}
