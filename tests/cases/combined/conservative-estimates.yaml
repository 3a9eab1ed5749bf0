# A (3 GPUs) estimate 100, really 40. B (4) at 1 is booked at 100. C (1) at 2, estimate 50, backfills but really runs 68: to 70.
# D (3; 10 s) at 3 is booked after B (120), and starts at 40 when A leaves (40-50 hurts nobody): wait 37. B 70-90: wait 69.
# E (4; 20 s) at 70 queues behind B: 90-110, wait 20. Warm-up 0.5 s leaves out A: mean (69+0+37+20)/4 = 31.5.
# Bill 3*39.5+80+68+30+80 = 376.5.
platform:
  sites:
    s: {nodes: {n: {count: 4, devices: [{kind: gpu, capacity: 16 GB, price: 3600/h}]}}}
workload:
  applications:
    j: {tasks: {t: {device: gpu, time: 1 s}}}
  requests:
    - {lifetime: 40 s, estimate: 100 s, tasks: {t: {replicas: 3}}}
    - {start: 1 s, lifetime: 20 s, tasks: {t: {replicas: 4}}}
    - {start: 2 s, lifetime: 68 s, estimate: 50 s}
    - {start: 3 s, lifetime: 10 s, tasks: {t: {replicas: 3}}}
    - {start: 70 s, lifetime: 20 s, tasks: {t: {replicas: 4}}}
policies: {queue: conservative}
simulation: {warm_up: 0.5 s}
