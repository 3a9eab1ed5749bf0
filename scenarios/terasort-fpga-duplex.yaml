title: Terasort over FPGA links used in both directions at once
extends: terasort-fpga.yaml
platform:
  sites: {lab: {nodes: {server: {nic: {duplex: full}}}}}
