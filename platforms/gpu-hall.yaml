# 64 GPUs on one packet fabric. All values are assumed.
sites:
  hall:
    nodes:
      server: {count: 64, devices: [{kind: gpu, capacity: 80 GB, power: {idle: 60 W, busy: 400 W}}]}
    fabrics:
      net: {topology: "fat-tree:8x8", members: server, cable: {bandwidth: 100 Gbps, latency: 5 us}}
