# J is on the edge (speed 2). K, pinned there, comes at 20: J copies 20-30 (work 60), pauses to 35, ends in the cloud at 175.
# K runs 35-55. L comes at 25 when both ends are taken, and runs 55-65. Waits 0, 15, 30. Bill 175 + 20 + 10.
platform:
  sites:
    cloud: {nodes: {host: {devices: [{kind: cpu, price: 3600/h}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes: {host: {devices: [{kind: cpu, speed: 2, price: 3600/h}]}}
workload:
  applications: {job: {tasks: {t: {device: cpu}}, state: 100 MB, downtime: 5 s}}
  requests: [{run_time: 200 s}, {start: 20 s, run_time: 40 s, pin: edge}, {start: 25 s, run_time: 20 s}]
policies: {queue: easy, placement: make-room}
