# A pair takes 12 GB of the 16 in the cloud, for 750. A big request needs 12 GB, so y must move: 4 s and a 1 s pause.
# At 12 s the edge's GPU fails and the move is called off. The request of 10 s queues until the pair leaves at 30 s.
# The second time the move ends, and the request of 60 s waits 5 s. The waits are 0, 20, 0 and 5 s.
# The bill is 750 a month for 30 + 10 + 15 + 10 s, and 250 + 1000 for the second pair's last 15 s.
platform:
  sites:
    cloud: {nodes: {server: {devices: [{kind: gpu, capacity: 16 GB, price: 1000/month}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes: {box: {devices: [{kind: gpu, capacity: 16 GB, price: 2000/month}]}}
workload:
  applications:
    pair:
      tasks:
        x: {device: gpu, needs: 4 GB, time: 1 s, state: 10 MB}
        y: {device: gpu, needs: 8 GB, time: 1 s, state: 40 MB}
      flows: [{from: x, to: y, size: 10 MB}]
      downtime: 1 s
    big: {tasks: {z: {device: gpu, needs: 12 GB, at: cloud, time: 1 s}}}
  requests:
    - {application: pair, source: edge, minimize: price, every: 50 s, count: 2, lifetime: 30 s}
    - {application: big, source: edge, start: 10 s, every: 50 s, count: 2, lifetime: 10 s}
policies: {placement: make-room, queue: fcfs}
failures: [{parts: edge/box/gpu, at: 12 s, repair: 2 s}]
simulation: {duration: 100 s}
