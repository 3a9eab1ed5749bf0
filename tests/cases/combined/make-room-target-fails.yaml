# Prices 1 a second. job starts at the edge (speed 2). At 10 a request pinned to the edge makes room: copy 10-20, pause 20-25.
# The cloud GPU fails for ever at 15: called off; job ends at the edge at 50. The newcomer must go (back) to the queue: 50-70, wait 40.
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
    job: {tasks: {t: {device: gpu, time: 100 s}}, state: 10 MB, downtime: 5 s, invocations: {count: 1}}
  requests:
    - {application: job, source: edge, lifetime: until-done}
    - {application: hold, source: edge, pin: edge, start: 10 s, lifetime: 20 s}
policies: {placement: make-room, queue: fcfs}
failures: [{parts: cloud/n/gpu, at: 15 s}]
