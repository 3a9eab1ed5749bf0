title: Terasort over FPGA links whose stages overlap
extends: terasort-fpga.yaml
platform:
  sites: {lab: {nodes: {server: {nic: {pipelined: true}}}}}
