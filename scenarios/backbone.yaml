title: Cloud and edge servers on an imported network
description: Any site that can be reached is a candidate. The network and all values are made up.
platform:
  extends: ../platforms/backbone.yaml
  currency: JPY
  sites:
    Tokyo: &cloud
      nodes: {server: {count: 6, devices: [{kind: gpu, capacity: 16 GB, price: 100000/month}]}}
    Osaka: *cloud
    Sapporo: &edge
      nodes: {box: {count: 2, devices: [{kind: gpu, capacity: 8 GB, price: 62500/month}]}}
    Sendai: *edge
    Hiroshima: *edge
    Fukuoka: *edge
    Naha: *edge
workload:
  applications:
    video:
      tasks:
        analyse: {device: gpu, needs: 2 GB, time: 20 ms}
      flows: [{from: source, to: analyse, size: 20 kB, bandwidth: 20 Mbps}]
      invocations: {every: 1 s, count: 60}
  requests:
    count: 130
    every: 1 s
    limits: [{max_response_time: 35 ms}, {max_response_time: 60 ms}, {max_price: 20000/month}]
policies:
  reconfiguration: satisfaction
