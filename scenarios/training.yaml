title: Data-parallel training on 64 GPUs, with an all-reduce of the gradients after each step
platform: ../platforms/gpu-hall.yaml
workload:
  applications:
    training:
      tasks: {step: {device: gpu, replicas: per-node, time: {uniform: [95 ms, 105 ms]}}}  # assumed
      flows: [{from: step, to: step, size: 400 MB, pattern: ring-all-reduce}]  # assumed
      repeat: 100
      invocations: {count: 1}
  requests: {count: 1}
