title: The same jobs on slices of a pool of GPUs, FPGAs and storage-class memory
description: All values are assumed. Any host can use any accelerator, over circuits.
extends: accelerators-tied.yaml
platform:
  sites:
    lab:
      nodes:
        host: {devices: [{kind: cpu, capacity: 16 cores}]}
        gpu-box: {count: 16, devices: [{kind: gpu}]}
        fpga-box: {count: 16, devices: [{kind: fpga}]}
        memory-box: {count: 8, devices: [{kind: scm, capacity: 1 TB}]}
      fabrics:
        pool:
          topology: torus:8x6
          members: [gpu-box, host, fpga-box, memory-box]
          cable: {bandwidth: 8.5 Gbps, latency: 500 ns}
          stdm: {lanes: 4, slots: 2, word: 170 bit, payload: 75.29412%}
workload:
  applications:
    training: {tasks: {train: {with: null}, store: {with: null}}}
    filtering: {tasks: {filter: {with: null}}}
