# One at a time: A 0-50, B from 50, then the invocation of t = 20. Failure 60-70: B loses 10. At 70 the retry (step 5) precedes
# the queue (step 7): invocation 70-75, B 75-105, not killed as its work is only 30. Busy 95 s. Down 10 + 10 of 50 + 95 + 120.
platform: {sites: {hall: {nodes: {host: {devices: [{kind: gpu, sharing: exclusive, price: 3600/h}]}}}}}
workload:
  applications:
    job: {tasks: {t: {device: gpu}}}
    svc: {tasks: {t: {device: gpu, time: 5 s}}, retries: 1, invocations: {count: 1, start: 20 s}}
  requests:
    - {application: job, run_time: 50 s}
    - {application: svc, lifetime: 120 s}
    - {application: job, start: 10 s, run_time: 30 s, estimate: 30 s, overrun: killed}
policies: {queue: easy}
failures: [{parts: hall/host, at: 60 s, repair: 10 s}]
