title: One ranking pipeline on a ring of eight servers
platform:
  extends: ../platforms/catapult-pod.yaml
  sites: {pod: {nodes: {server: {count: 8}}, fabrics: {torus: {topology: "ring:8"}}}}
workload:
  extends: ../workloads/ranking.yaml
  invocations: {rate: 20000/s, from: pod/server, start: 1 s, for: 100 ms}
  requests: {application: ranking, source: pod-0}
