# The two Spark servers of Takagi et al., on gigabit Ethernet.
sites:
  lab:
    nodes:
      server:
        count: 2  # published
        devices: [{kind: cpu, capacity: 12 cores, sharing: time-shared}]  # assumed
        power: {idle: 120 W, busy: 300 W}  # assumed
        nic:
          bandwidth: 1 Gbps  # published
          efficiency: 83%  # calibrated to the 59.0 s that were not CPU time
        software_limit: 252 MB/s  # calibrated to the 24.3 s on 10 GbE
