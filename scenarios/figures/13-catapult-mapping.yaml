title: "Catapult (Putnam et al.): pipelines on a pod"
description: ""
extends: ../catapult-pod.yaml
workload: {invocations: null}
failures: [{parts: pod-0/server-2/fpga, at: 2 s}]
simulation: {duration: 5 s}
output:
  plots:
    mapping:
      type: platform
      note: A prediction. Each pipeline is laid as an unbroken path; one has lost an FPGA, taken its spare, and been given a new one.
