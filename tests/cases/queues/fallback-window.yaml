# Window 5-200. A (not counted) has the GPU 0-100. B starts at 10 as its fallback (speed 0.5). The CPU fails 70-120: work 30, 10 lost.
# B heads the queue, and does its last 30 s on the GPU, 100-130. Lease C (came at 20) starts at 120 as its fallback, and
# has the GPU from 130. Waits 30 and 100. Up 95 + 90 + 80 of 295.
platform: {sites: {hall: {nodes: {g: {devices: [{kind: gpu}]}, c: {devices: [{kind: cpu, speed: 0.5}]}}}}}
workload:
  applications:
    big: {tasks: {t: {device: gpu}}, fallback: small}
    small: {tasks: {t: {device: cpu}}}
  requests:
    - {application: big, run_time: 100 s}
    - {application: big, start: 10 s, run_time: 50 s, checkpoint: 20 s}
    - {application: big, start: 20 s, lifetime: 100 s}
policies: {queue: fcfs}
failures: [{parts: hall/c, at: 70 s, repair: 50 s}]
simulation: {warm_up: 5 s, duration: 200 s}
