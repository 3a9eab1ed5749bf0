# At 10 s a request pinned to the edge has job move away, but the link fails from 15 to 16 s. The move is called off
# and the newcomer is rejected. job needs no link, and ends at 50 s.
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
policies: {placement: make-room}
failures: [{parts: edge/uplink, at: 15 s, repair: 1 s}]
