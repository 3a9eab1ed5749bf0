# A Catapult pod (Putnam et al.): 48 servers, whose FPGAs form a torus beside the Ethernet.
currency: USD
sites:
  datacenter: {}
  pod:
    count: 1
    uplink: {to: datacenter, bandwidth: 40 Gbps, latency: 10 us}  # assumed
    nodes:
      server:
        count: 48  # published
        nic: {bandwidth: 10 Gbps, latency: 15 us}  # assumed, with the host's network stack
        power: 150 W  # assumed, as is the CPU
        devices:
          - {kind: cpu, capacity: 12 cores, sharing: time-shared, price: 100/month, power: {busy: 100 W}}
          - kind: fpga
            capacity: {logic: 100%, ram: 100%, dsp: 100%}
            price: 30/month  # published bound: 30% of the server
            power: {idle: 20 W, busy: 25 W}  # published bound: 25 W; idle is assumed
            load_time: 1 s  # assumed
            bus: {bandwidth: 63 Gbps, latency: 2 us}  # published: PCIe Gen3 x8; the latency is assumed
    fabrics:
      torus:
        topology: torus:6x8  # published
        members: server/fpga
        ports: 4  # published
        cable: {bandwidth: 2 GB/s, latency: 400 ns}  # the rate is published, the latency assumed
