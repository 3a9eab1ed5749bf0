# The job server and Jetson node of Miyakawa, Li and Sugaya. Cores, memory and the network are published.
sites:
  lab:
    nodes:
      job-server:
        devices: [{kind: dispatcher}]  # held whole, so experiments run one after another
      jetson:
        nic: {bandwidth: 1 Gbps}
        power: 4 W  # assumed, as are the devices' powers
        devices:
          - {kind: cpu, capacity: 6 cores, sharing: time-shared, power: {busy: 6 W}}
          - {kind: gpu, capacity: 8 GB, sharing: exclusive, power: {busy: 10 W}}  # exclusive: the lock
