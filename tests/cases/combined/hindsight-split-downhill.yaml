# At the least price the first pair stays at the edge (1000, 2 s), and the second sends b to the cloud (1400, 3 s).
# That leaves 2 GB and 8 GB, so the other two are rejected.
# Three pairs fill all 30 GB. With every a at the edge, three flows of 45 Mbps would have to go up, which is too much.
# With two a in the cloud and the rest at the edge, two flows come down and fit. So hindsight places three.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, capacity: 12 GB, price: 2400/month}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 100 Mbps}
      nodes: {box: {devices: [{kind: gpu, capacity: 18 GB, price: 1800/month}]}}
workload:
  applications:
    pair:
      tasks:
        a: {device: gpu, needs: 6 GB, time: 1 s}
        b: {device: gpu, needs: 4 GB, time: 1 s}
      flows: [{from: a, to: b, size: 5.625 MB, bandwidth: 45 Mbps}]
  requests: [{source: edge, minimize: price, every: 1 s, count: 4}]
output: {hindsight: true}
