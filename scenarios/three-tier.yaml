title: Placement and reconfiguration on cloud, carrier edge and user edge
description: >-
  Each of 500 requests is placed at its own best. The last 400 are then reconfigured together with GLPK, and all are
  invoked once a minute over their reserved links.
platform: ../platforms/three-tier.yaml
workload: ../workloads/three-tier.yaml
policies:
  placement: optimal
  reconfiguration: {name: satisfaction, after: 400, every: 100, window: 400}  # published
simulation: {duration: 2 h}
