# At 10 s a request pinned to the edge has job move away, but its target fails at 15 s. job ends at the edge at 50 s.
# Under fcfs the request of 10 s then runs 50-70 s (wait 40), and that of 12 s runs 70-80 s (wait 58).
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
    - {application: hold, source: edge, pin: edge, start: 12 s, lifetime: 10 s}
policies: {placement: make-room, queue: fcfs}
failures: [{parts: cloud/n/gpu, at: 15 s}]
