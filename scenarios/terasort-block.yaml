title: One 4 MB block over an FPGA serial link
platform: ../platforms/spark-fpga.yaml
workload:
  applications:
    block:
      tasks:
        receive: {device: cpu}
      flows: [{from: source, to: receive, size: 4.096 MB}]
      invocations: {count: 1}
  requests: {source: lab/server-0, pin: lab/server-1}
