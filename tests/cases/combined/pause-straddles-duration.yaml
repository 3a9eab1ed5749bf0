# Prices are 1 a second. hold has the fast edge until 10 s, so job starts in the cloud. It copies 10-20 s and pauses
# to 25 s. The move began in the window, so its whole pause is reported, but availability ends at 22 s: 30/32. The
# invocation is finished at 65 s. The request of 12 s still waits, for 10 s. Bill 10 + 22; energy 30 x 22 + 2,000.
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
    - {application: hold, source: edge, pin: cloud, start: 12 s, lifetime: 10 s}
policies: {reconfiguration: {name: satisfaction, when: departure}, queue: fcfs}
simulation: {duration: 22 s}
