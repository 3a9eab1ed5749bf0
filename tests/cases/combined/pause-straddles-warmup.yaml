# job copies 10-20 s and pauses to 25 s, and the warm-up ends at 22 s. The move began before the window and is not
# counted, but 3 s of its pause are: availability 1 - 3/78. Energy 30 x 78 + 8,000.
platform:
  sites:
    cloud:
      nodes: {n: {devices: [{kind: gpu, capacity: 16 GB, price: 3600/h, power: {idle: 10 W, busy: 110 W}}]}}
    edge:
      uplink: {to: cloud, bandwidth: 8 Mbps}
      nodes: {n: {devices: [{kind: gpu, capacity: 16 GB, speed: 2, price: 3600/h, power: {idle: 20 W, busy: 220 W}}]}}
workload:
  applications:
    hold: {tasks: {t: {device: gpu, time: 1 s}}}
    job: {tasks: {t: {device: gpu, time: 100 s}}, state: 10 MB, downtime: 5 s, retries: 1, invocations: {count: 1}}
  requests:
    - {application: hold, source: edge, pin: edge, lifetime: 10 s}
    - {application: job, source: edge}
policies: {reconfiguration: {name: satisfaction, when: departure}, queue: fcfs}
simulation: {warm_up: 22 s, duration: 100 s}
