# Flow-in-Cloud boards (Takano et al.) as an 8x8 mesh.
sites:
  lab:
    nodes:
      board:  # a Raspberry Pi with its FPGA
        count: 64
        nic: {bandwidth: 100 Mbps, latency: 100 us}  # assumed
        power: 5 W  # assumed
        devices:
          - kind: fpga
            clear_time: 0.5 s  # assumed
            load_time: 2 s  # assumed
            bus: {bandwidth: 20 Mbps}  # assumed: the Raspberry Pi is named as the bottleneck, with no rate
            power: {idle: 15 W, busy: 30 W}  # assumed
      host: {}
    fabrics:
      mesh:
        topology: mesh:8x8
        members: board
        ports: 8  # published
        cable:
          bandwidth: 8.5 Gbps  # published: 170 bits every 2 clocks at 100 MHz
          latency: 500 ns  # assumed
        stdm:
          lanes: 4  # published
          word: 170 bit  # published
          payload: 75.29412%  # published: 128 of the 170 bits
