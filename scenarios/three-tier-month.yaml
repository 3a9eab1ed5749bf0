title: The three-tier study as a running system, with departures and live migration
description: >-
  Requests come and go for a month, more by day than by night. A move copies state over the links. Rates, lifetimes,
  state sizes and power are assumed.
platform:
  extends: ../platforms/three-tier.yaml
  sites:
    cloud:
      nodes:
        gpu-server:
          devices: [{kind: gpu, capacity: 16 GB, price: 100000/month, power: {idle: 50 W, busy: 300 W}}]
        fpga-server:
          devices: [{kind: fpga, price: 120000/month, power: {idle: 25 W, busy: 60 W}, load_time: 2 s}]
    carrier:
      nodes:
        gpu-server:
          devices: [{kind: gpu, capacity: 8 GB, price: 62500/month, power: {idle: 30 W, busy: 180 W}}]
        fpga-server:
          devices: [{kind: fpga, price: 150000/month, power: {idle: 25 W, busy: 60 W}, load_time: 2 s}]
    user:
      nodes:
        gpu-server:
          devices: [{kind: gpu, capacity: 4 GB, price: 37500/month, power: {idle: 15 W, busy: 110 W}}]
workload:
  extends: ../workloads/three-tier.yaml
  applications:
    nas-ft: {state: 50 MB, downtime: 1 s}
    mri-q: {state: 20 MB, downtime: 1 s}
  invocations: {every: 30 min}
  requests:
    count: null
    every: null
    rate: 100/day
    daily_curve: [1, 3, 4, 2]
    lifetime: {exponential: 4 d}
policies:
  placement: optimal
  reconfiguration: {name: satisfaction, period: 1 d}
simulation: {duration: 30 d, warm_up: 10 d}
