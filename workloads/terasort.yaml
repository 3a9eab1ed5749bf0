applications:
  terasort:
    input: 20 GB  # published
    one_site: true
    tasks:
      # Calibrated: 13.7 s of CPU time for 10 GB a node. The even split between the two phases is assumed.
      map: {device: cpu, needs: 100%, replicas: per-node, time: {per_input: 0.685 s/GB}}
      sort: {device: cpu, needs: 100%, replicas: per-node, with: map, time: {per_input: 0.685 s/GB}}
    flows:
      # Calibrated: on two nodes half of this stays local, and the published 12.25 GB cross the network.
      - {from: map, to: sort, pattern: all-to-all, size: {per_input: 122.5%}}
    invocations: {count: 1}
requests: {application: terasort}
