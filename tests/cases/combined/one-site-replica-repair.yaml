# The edge has no GPU, so infer goes to the cloud. A replica costs 600 with its CPU tasks at the edge, and else 800.
# The first request takes two edge nodes for 1200. The second may not use the third alone, and pays 1600 in the cloud.
# At 10 s a replica is mended on the third node. At 20 s the other has no room at the edge, and goes to the cloud.
# The bill is 1200 a month for 20 s, 1400 for 20 s and 1600 for 39 s. Some replica always serves.
platform:
  sites:
    cloud:
      nodes:
        server:
          devices:
            - {kind: cpu, capacity: 8 cores, price: 1600/month}
            - {kind: gpu, capacity: 16 GB, price: 1600/month}
    edge:
      uplink: {to: cloud, bandwidth: 1 Gbps, latency: 100 ms}
      nodes: {box: {count: 3, devices: [{kind: cpu, capacity: 2 cores, price: 200/month}]}}
workload:
  applications:
    serve:
      one_site: true
      replicas: 2
      tasks:
        pre: {device: cpu, needs: 1 core, time: 1 s}
        infer: {device: gpu, needs: 4 GB, time: 1 s}
        post: {device: cpu, needs: 1 core, time: 1 s}
      flows: [{from: source, to: pre}, {from: pre, to: infer}, {from: infer, to: post}]
      invocations: {every: 5 s}
  requests: [{source: edge, minimize: price, every: 1 s, count: 2}]
failures:
  - {parts: edge/box-0, at: 10 s}
  - {parts: edge/box-1, at: 20 s, repair: 10 s}
simulation: {duration: 40 s}
