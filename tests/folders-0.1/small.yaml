# The folders beside this file are what version 0.1.0 wrote for it, less the drawn pictures.
platform: {sites: {s: {nodes: {n: {devices: {kind: gpu, price: 30/month}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}}}
  requests: {file: requests.csv}
