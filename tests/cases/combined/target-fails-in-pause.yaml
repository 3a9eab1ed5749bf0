# Prices are 1 a second. hold has the edge (speed 2) 0-10, so job starts in the cloud. Round at 10: copy 10-20, pause 20-25.
# The target fails for ever at 22: called off, job resumes in the cloud, 80 left: 102, no retry. Waiter (12, cloud) runs 102-112.
# Bill 10+102+10; availability 120/122; energy cloud 10*112+100*100, edge 20*22 = 11560.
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
    - {application: job, source: edge, lifetime: until-done}
    - {application: hold, source: edge, pin: cloud, start: 12 s, lifetime: 10 s}
policies: {reconfiguration: {name: satisfaction, when: departure}, queue: fcfs}
failures: [{parts: edge/n/gpu, at: 22 s}]
