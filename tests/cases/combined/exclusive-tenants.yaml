# Tenants a (3 s, two workers, leaves at 1) and b (2 s) on one exclusive GPU. a's two are in progress at 1, the third is queued and fails.
# a 0-3, 3-6, b 6-8. Paid by use in the window 2-7: 5. Invocations all arrived before warm_up; two completions in it.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: gpu, sharing: exclusive, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 3 s}}, workers: 2, invocations: {count: 3}}
    b: {tasks: {t: {device: gpu, time: 2 s}}, invocations: {count: 1}}
  requests: [{source: dc, application: a, lifetime: 1 s}, {source: dc, application: b}]
simulation: {warm_up: 2 s, duration: 7 s}
