platform:
  sites:
    s:
      nodes:
        n:
          devices: {kind: gpu, price: 30/month}
workload:
  applications:
    a:
      tasks:
        t: {device: gpu, time: 1 s}
  requests: {file: inputs/requests.csv}
seed: 1
format: 1
version: 0.1.0
