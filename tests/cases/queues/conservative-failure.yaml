# A ends early at 50, as host-0 fails (no harm). C (4 nodes) then has no booking, D (2) is booked for 200, E (1) runs 50-200.
# At 120 host-0 is back: C is booked for 200, D for 300. Waits 199 + 298 + 47 = 544 over 5. End 400.
platform: {sites: {hall: {nodes: {host: {count: 4, devices: [{kind: cpu}]}}}}}
workload:
  applications: {job: {tasks: {t: {device: cpu}}}}
  requests:
    - {run_time: 50 s, estimate: 100 s, tasks: {t: {replicas: 2}}}
    - {run_time: 200 s, tasks: {t: {replicas: 2}}}
    - {start: 1 s, run_time: 100 s, tasks: {t: {replicas: 4}}}
    - {start: 2 s, run_time: 100 s, tasks: {t: {replicas: 2}}}
    - {start: 3 s, run_time: 150 s}
policies: {queue: conservative}
failures: [{parts: hall/host-0, at: 50 s, repair: 70 s}]
