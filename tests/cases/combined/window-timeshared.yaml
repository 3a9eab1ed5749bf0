# Processor sharing, 4 s each, arrivals 0,2,4,6; ends 22/3, 40/3, 46/3, 16. Window 3-7.5 counts the last two: 34/3, 10.
# One completion in 4.5 s. Device full all the window: bill 4.5, energy 450.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: cpu, capacity: 2 cores, sharing: time-shared, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: cpu, needs: 2 cores, time: 4 s}}, workers: unlimited, invocations: {every: 2 s}}}
  requests: {source: dc}
simulation: {warm_up: 3 s, duration: 7.5 s}
