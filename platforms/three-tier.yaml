# The platform of Yamato's placement study. Counts, capacities and prices are published; the edge prices are the
# cloud's times 1.25 and 1.5, with GPUs priced per GB.
currency: JPY
sites:
  cloud:
    count: 5
    nodes:
      cpu-server:
        count: 8
        devices: [{kind: cpu, capacity: 100%, price: 50000/month}]
      gpu-server:
        count: 4
        devices: [{kind: gpu, capacity: 16 GB, price: 100000/month}]
      fpga-server:
        count: 2
        devices: [{kind: fpga, capacity: 100%, price: 120000/month}]
  carrier:
    count: 20
    uplink: {to: cloud, bandwidth: 100 Mbps, price: 8000/month}
    nodes:
      cpu-server:
        count: 4
        devices: [{kind: cpu, capacity: 100%, price: 62500/month}]
      gpu-server:
        count: 2
        devices: [{kind: gpu, capacity: 8 GB, price: 62500/month}]
      fpga-server:
        count: 1
        devices: [{kind: fpga, capacity: 100%, price: 150000/month}]
  user:
    count: 60
    uplink: {to: carrier, bandwidth: 10 Mbps, price: 3000/month}
    nodes:
      cpu-server:
        count: 2
        devices: [{kind: cpu, capacity: 100%, price: 75000/month}]
      gpu-server:
        count: 1
        devices: [{kind: gpu, capacity: 4 GB, price: 37500/month}]
  input:
    count: 300
    uplink: {to: user}  # free and instant
