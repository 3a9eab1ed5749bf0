# The same servers joined by FPGA serial links, as Takagi et al. estimate them: one block at a time, in one direction,
# with no limit in software. Rates and the latency are published.
extends: spark-1gbe.yaml
sites:
  lab:
    nodes:
      server:
        software_limit: null
        nic:
          bandwidth: null
          efficiency: null
          duplex: half
          block: 4.096 MB  # the "4 MB" that the published stage times imply
          stages:
            - {name: DMA in, bandwidth: 5.133 GB/s}
            - {name: FIFO, bandwidth: 4 GB/s}
            - {name: serial lanes, bandwidth: 32 Gbps, latency: 200 ns}
            - {name: FIFO, bandwidth: 4 GB/s}
            - {name: DMA out, bandwidth: 5.133 GB/s}
