title: Jobs on hosts that each have accelerators of their own
description: All values are assumed. An accelerator is of no use while its host's CPU is taken.
platform:
  sites:
    lab:
      nodes:
        host:
          count: 8
          devices:
            - {kind: cpu, capacity: 16 cores}
            - {kind: gpu, count: 2, bus: &pcie {bandwidth: 63 Gbps}}
            - {kind: fpga, count: 2, bus: *pcie}
            - {kind: scm, capacity: 1 TB, bus: *pcie}
workload:
  applications:
    training:
      tasks:
        host: {device: cpu, needs: 4 cores, time: 5 ms}
        train: {device: gpu, replicas: 2, with: host, time: 50 ms}
        store: {device: scm, needs: 400 GB, with: host, time: 1 ms}
      flows:
        - {from: host, to: train, size: 4 MB}
        - {from: train, to: store, size: 1 MB}
    filtering:
      tasks:
        host: {device: cpu, needs: 4 cores, time: 5 ms}
        filter: {device: fpga, replicas: 2, with: host, time: 20 ms}
      flows: [{from: host, to: filter, size: 4 MB}]
    analytics:
      tasks:
        host: {device: cpu, needs: 12 cores, time: 100 ms}
  invocations: {count: 1}
  requests:
    count: 1000
    rate: 84/h
    lifetime: {exponential: 10 min}
    mix:
      - {application: training, weight: 2}
      - {application: filtering, weight: 2}
      - {application: analytics, weight: 1}
policies:
  queue: easy
