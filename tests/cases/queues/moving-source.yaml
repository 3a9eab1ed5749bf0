# J must be at its source, which goes from a to b at 30. b is taken until 50, so J stops (work 30) and W gets a, 30-50.
# J fetches its state 50-60, pauses to 65, ends at 135. Down 35 of 135 + 50 + 20. Paid and busy 170 s.
platform:
  sites:
    cloud: {}
    a: {uplink: {to: cloud, bandwidth: 80 Mbps}, nodes: {host: {devices: [{kind: cpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    b: {uplink: {to: cloud, bandwidth: 80 Mbps}, nodes: {host: {devices: [{kind: cpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    cam: {uplink: {to: a}}
workload:
  applications:
    near: {tasks: {t: {device: cpu, at: source}}, state: 100 MB, downtime: 5 s}
    job: {tasks: {t: {device: cpu}}}
  requests:
    - {application: near, source: a, run_time: 100 s}
    - {application: job, source: b, run_time: 50 s}
    - {application: job, source: cam, start: 10 s, run_time: 20 s}
  source_moves: [{at: 30 s, from: a, to: b}]
policies: {queue: conservative}
