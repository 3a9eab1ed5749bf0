title: Terasort over FPGA links with the software limit of 10 GbE kept
extends: terasort-fpga.yaml
platform:
  sites: {lab: {nodes: {server: {software_limit: 252 MB/s}}}}
