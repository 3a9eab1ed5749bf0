# 0-3, 3-6; arrival 3 runs from 6, killed at 8; arrival 6 queued. Repair at 18 (after duration): 21, 24: 18 each.
# Window 2-10: 2 completions, availability 6/8, bill 6, energy 600. Not lost: it is up when the run ends.
platform: {sites: {dc: {nodes: {s: {count: 1, devices: [{kind: gpu, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 3 s}}, retries: 1, invocations: {clients: 2}}}
  requests: {source: dc}
failures: [{parts: dc, at: 8 s, repair: 10 s}]
simulation: {warm_up: 2 s, duration: 10 s}
