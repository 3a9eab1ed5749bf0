title: 10,000 jobs queue for a 16x16 fabric
extends: ../fic-multitenant.yaml
platform:
  sites: {lab: {nodes: {board: {count: 256}}, fabrics: {mesh: {topology: "mesh:16x16"}}}}
workload:
  invocations: {every: null, count: 1}
  requests: {count: 10000, rate: 2000/h}
