title: Terasort over 10 GbE, where the hosts' software is the limit
platform:
  extends: ../platforms/spark-1gbe.yaml
  sites: {lab: {nodes: {server: {nic: {bandwidth: 10 Gbps}}}}}  # published
workload: ../workloads/terasort.yaml
