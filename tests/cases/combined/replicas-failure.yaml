# Two replicas; six invocations of 10 s at 0, round robin. n-1 fails at 15, back at 37 (no other device).
# r0: #0 10, #2 20. r1: #1 10; #3 killed at 15, #5 queued: both go to r0, in order of arrival: #3 30, #4 40, #5 50.
# (r1 returns at 37, but dispatch is on arrival.) Mean (10+10+20+30+40+50)/6 = 26.667. Bill 100+78. Energy (50+15)*100.
platform:
  sites:
    s: {nodes: {n: {count: 2, devices: [{kind: gpu, capacity: 16 GB, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 10 s}}, replicas: 2, retries: 1, invocations: {count: 6}}
  requests: {}
failures: [{parts: s/n-1, at: 15 s, repair: 22 s}]
simulation: {duration: 100 s}
