# The wide job is booked for 0.3 s. The last comes at 0.1 s and takes 0.2 s, which ends in that instant though 0.1 +
# 0.2 is not 0.3 to the last bit. So it passes. Waits: 0, 0.25, 0.
platform: {sites: {s: {nodes: {n: {devices: {kind: cpu, capacity: 2 cores}}}}}}
workload:
  applications: {a: {tasks: {t: {device: cpu, needs: 1 core}}}}
  requests:
    - {lifetime: 0.3 s}
    - {start: 0.05 s, lifetime: 1 s, tasks: {t: {needs: 2 cores}}}
    - {start: 0.1 s, lifetime: 0.2 s}
policies: {queue: easy}
