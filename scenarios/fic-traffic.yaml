title: The fewest slots for one traffic pattern on an STDM fabric
platform:
  sites:
    lab:
      nodes:
        board: {count: 16, devices: [{kind: fpga}]}
      fabrics:
        mesh: {topology: "mesh:4x4", members: board, cable: {bandwidth: 8.5 Gbps}, stdm: {lanes: 1}}
workload:
  applications:
    traffic:
      one_site: true
      tasks:
        send: {device: fpga, needs: 50%, replicas: per-node}
        receive: {device: fpga, needs: 50%, replicas: per-node, with: send}
      flows: [{from: send, to: receive, pattern: transpose}]
  requests: {count: 1}
