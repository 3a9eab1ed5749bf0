# Speed 2. A fails at 60 with work 120 (20 lost), restarts at 100 from 100, is killed at work 150, t = 125 (150 lost).
# B has estimate = run time, runs 125-175 and is done, though the host fails at 175. Waits 40 and 115.
platform: {sites: {hall: {nodes: {host: {devices: [{kind: cpu, speed: 2, price: 3600/h}]}}}}}
workload:
  applications: {job: {tasks: {t: {device: cpu}}}}
  requests:
    - {run_time: 300 s, estimate: 150 s, checkpoint: 100 s, overrun: killed}
    - {start: 10 s, run_time: 100 s, estimate: 100 s, overrun: killed}
policies: {queue: fcfs}
failures: [{parts: hall/host, at: 60 s, repair: 40 s}, {parts: hall/host, at: 175 s}]
