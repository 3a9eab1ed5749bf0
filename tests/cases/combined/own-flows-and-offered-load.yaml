# Two flows share 10 MB/s: 10 MB arrive after 2 s and 30 MB after 4 s, so an invocation alone takes 2 + 5 = 7 s.
# Each tenant offers the link a load of 0.4. Beside one other, the prediction is 2 / 0.6 + 5 = 8.333 s.
# The request of 6 s would bring the load to 1.2 and is rejected. That of 31 s finds one tenant but allows only 8 s.
# That of 40 s is placed. No transfers of two tenants overlap, so all 3 + 6 + 2 invocations take 7 s.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, capacity: 16 GB}]}}}
    edge: {uplink: {to: cloud, bandwidth: 80 Mbps}}
workload:
  applications:
    fan:
      tasks:
        p: {device: gpu, needs: 1 GB, time: 5 s}
        q: {device: gpu, needs: 1 GB, time: 1 s}
      flows:
        - {from: source, to: p, size: 10 MB}
        - {from: source, to: q, size: 30 MB}
      invocations: {every: 10 s}
  requests:
    - {source: edge, max_response_time: 7 s, minimize: response_time, lifetime: 30 s}
    - {source: edge, max_response_time: 9 s, minimize: response_time, start: 5 s}
    - {source: edge, max_response_time: 1000 s, minimize: response_time, start: 6 s}
    - {source: edge, max_response_time: 8 s, minimize: response_time, start: 31 s}
    - {source: edge, max_response_time: 9 s, minimize: response_time, start: 40 s}
simulation: {duration: 60 s}
