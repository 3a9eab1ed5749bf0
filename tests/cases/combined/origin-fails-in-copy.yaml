# Prices are 1 a second. hold has the edge (speed 2) 0-10, so job starts in the cloud. Round at 10: copy 10-20, pause 20-25.
# The old end fails 15-35: called off; the repair (step 5) takes the edge before the waiter (step 7). Retry 15-65.
# Waiter (12, edge) 65-75: wait 53. Bill 10+65+10. Energy cloud 10*55+1500, edge 20*75+50*200 = 13550.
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
    - {application: hold, source: edge, pin: edge, start: 12 s, lifetime: 10 s}
policies: {reconfiguration: {name: satisfaction, when: departure}, queue: fcfs}
failures: [{parts: cloud/n/gpu, at: 15 s, repair: 20 s}]
