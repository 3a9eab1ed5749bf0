# The lease (0-100, a 4 s invocation each 10 s) is pre-empted by a job 22-52. Invocations of 30, 40, 50 are unavailable. That of 20 is
# in progress; GUESS: it finishes in the room given up, as at a departure. Availability (70+30)/130, bill 100, waits 30/2,
# energy (30 + 7*4) * 100.
platform: {sites: {hall: {nodes: {host: {devices: [{kind: gpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}}}
workload:
  applications:
    job: {tasks: {t: {device: gpu}}}
    svc: {tasks: {t: {device: gpu, time: 4 s}}, invocations: {every: 10 s}}
  requests:
    - {application: svc, lifetime: 100 s}
    - {application: job, start: 22 s, run_time: 30 s, priority: 5}
policies: {preemption: requeue}
output: {invocations: true}
