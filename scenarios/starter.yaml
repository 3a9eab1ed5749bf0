title: A small start, with two edge sites under one cloud
# Every key is in docs/reference.md. After a change, `kumosim validate` checks this file.

platform:
  currency: EUR
  sites:
    cloud:
      nodes:
        server:
          count: 2
          devices: [{kind: gpu, capacity: 16 GB, price: 800/month}]
    edge:
      count: 2  # edge-0 and edge-1
      uplink: {to: cloud, bandwidth: 100 Mbps, latency: 20 ms, price: 50/month}
      nodes:
        box:
          devices: [{kind: gpu, capacity: 8 GB, price: 600/month}]

workload:
  applications:
    detector:
      tasks:
        detect: {device: gpu, needs: 2 GB, time: 80 ms}
      flows:
        # Without `bandwidth`, the flow would share the link in place of reserving part of it.
        - {from: source, to: detect, size: 200 kB, bandwidth: 10 Mbps}
      invocations: {rate: 2/s}  # Poisson
  requests:
    count: 24
    every: 5 s
    source: edge
    limits:  # each request draws one of these, and minimises the other metric
      - {max_response_time: 150 ms}
      - {max_response_time: 500 ms}
      - {max_price: 200/month}

policies:
  placement: optimal  # `kumosim list` shows the others
  reconfiguration: none

simulation:
  duration: 10 min
