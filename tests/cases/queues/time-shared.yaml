# A job of 2 x 1 core shares 2 cores with an invocation (2 cores, 20 s) from 20 to 60; work is 40 then, and 70 at the failure at 90.
# Checkpoint 60: 10 lost. Again 100-140. Device full for 130 s: bill 130; energy 190*10 + 130*100. Both are down 10 s of 140 + 200.
platform: {sites: {hall: {nodes: {host: {devices: [{kind: cpu, capacity: 2 cores, sharing: time-shared, price: 3600/h, power: {idle: 10 W, busy: 110 W}}]}}}}}
workload:
  applications:
    job: {tasks: {t: {device: cpu, needs: 1 core, replicas: 2}}}
    svc: {tasks: {t: {device: cpu, needs: 2 cores, time: 20 s}}, invocations: {count: 1, start: 20 s}}
  requests:
    - {application: job, run_time: 100 s, checkpoint: 30 s}
    - {application: svc, lifetime: 200 s}
failures: [{parts: hall/host, at: 90 s, repair: 10 s}]
