title: Ranking pipelines on a Catapult pod while FPGAs and cables fail
description: >-
  The pod is full. The first failure takes a spare and the second is routed round. Then FPGAs fail far more often than
  real ones, so that pipelines are remapped or fall back to software.
platform: ../platforms/catapult-pod.yaml
workload:
  extends: ../workloads/ranking.yaml
  invocations: {rate: 100/s, from: group, start: 1 s}
  requests: {application: ranking, count: 6, source: pod-0}
failures:  # assumed
  - {parts: pod-0/server-2/fpga, at: 5 s}
  - {parts: pod-0/torus/3-4, at: 10 s, repair: 30 s}
  - {parts: pod/server/fpga, mtbf: 10 min, repair: {exponential: 1 min}}
simulation: {duration: 2 min}
