title: LeNet-5 on the Flow-in-Cloud testbed, fed through the Raspberry Pi and through the PCIe card
platform:
  extends: ../platforms/fic-mesh.yaml
  sites:
    lab:
      nodes:
        board: {count: 6}  # published
        host:
          devices: [{kind: card, sharing: time-shared, bus: {bandwidth: 63 Gbps, latency: 1 us}}]  # assumed: Gen3 x8
      fabrics:
        mesh:
          topology: null
          members: [board, host]
          cables: [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5], [6, 3]]  # assumed: 3x2, and the card
workload:
  extends: ../workloads/lenet.yaml
  invocations: {clients: 1, count: 1000, start: 3 s}  # once the boards are loaded
  requests:
    - {application: lenet-pi, source: lab/host}
    - {application: lenet-pcie, source: lab/host}
policies:
  mapping: compact
output:
  plots:
    feeding:
      type: bars
      x: name
      y: mean_response_time_s
      where: {group: application}
      y_scale: 1000
      y_label: Response time (ms)
      labels: {name: Fed through, lenet-pi: Raspberry Pi, lenet-pcie: PCIe card}
