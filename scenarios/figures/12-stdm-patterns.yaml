title: "Flow-in-Cloud (Takano et al.): slots by traffic pattern"
scenario: ../fic-traffic.yaml
set:
  platform.sites.lab.nodes.board.count: 64
  platform.sites.lab.fabrics.mesh.topology: mesh:8x8
vary:
  workload.applications.traffic.flows.0.pattern: [transpose, reversal, shuffle, butterfly, complement, tornado, uniform]
  policies.routing: [dimension-order, min-slots]
plots:
  slots:
    type: bars
    title: Slots needed on an 8x8 mesh
    x: workload.applications.traffic.flows.0.pattern
    y: slots
    by: policies.routing
    note: A prediction, with no published value to set beside it.
