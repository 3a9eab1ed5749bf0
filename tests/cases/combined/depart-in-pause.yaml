# Prices are 1 a second. hold has the edge (speed 2) 0-10, so job starts in the cloud. Round at 10: copy 10-20, pause 20-25.
# job leaves at 22, in its pause: called off, 2 s of downtime. The waiter (12, pinned to the promised edge) runs 22-32: wait 10.
# The run in progress finishes in the room given up (cloud): 80 left, 22-102. Bill 10+22+10. Availability 40/42.
# Energy 30*200+100*100. Allocation (22+32)/400.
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
    - {application: job, source: edge, lifetime: 22 s}
    - {application: hold, source: edge, pin: edge, start: 12 s, lifetime: 10 s}
policies: {reconfiguration: {name: satisfaction, when: departure}, queue: fcfs}
simulation: {duration: 200 s}
