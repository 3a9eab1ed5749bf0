title: Terasort of 1 TB on 256 nodes, with 65,280 flows
extends: ../terasort-fpga.yaml
platform:
  sites: {lab: {nodes: {server: {count: 256}}}}
workload:
  applications: {terasort: {input: 1 TB}}
