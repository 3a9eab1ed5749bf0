# u1 runs 0-100; u2 (less use) from 100, fails at 150 (50 lost), again 160-260. Then u1 (100 < 150), until the failure at 290 (30 lost).
# It waits at the close, so is lost; u2's second still waits. Waits 0 + 269 + 108 + 297. Down 10 + 10 of 300.
platform: {sites: {hall: {nodes: {host: {devices: [{kind: cpu}]}}}}}
workload:
  applications: {job: {tasks: {t: {device: cpu}}}}
  requests:
    - {count: 2, every: 1 s, run_time: 100 s, user: u1}
    - {count: 2, every: 1 s, start: 2 s, run_time: 100 s, user: u2}
policies: {queue: fcfs, queue_order: fair-share}
failures: [{parts: hall/host, at: 150 s, repair: 10 s}, {parts: hall/host, at: 290 s}]
simulation: {duration: 300 s}
