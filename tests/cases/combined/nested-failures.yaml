# GPU down 1-4, site 3-8, node 8-9 (fails as the site recovers): down 1-9. #0 killed once, reruns 9-11 (recovery precedes failure precedes
# retry, so no second kill). Client: 12-14, 15-17. Responses 11,2,2. Node 20 W up 3+7 s; GPU busy 1+2+2+1, idle 2.
platform: {sites: {dc: {nodes: {s: {power: 20 W, devices: [{kind: gpu, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 2 s}}, retries: 1, invocations: {clients: 1, think: 1 s}}}
  requests: {source: dc}
failures: [{parts: dc/s/gpu, at: 1 s, repair: 3 s}, {parts: dc, at: 3 s, repair: 5 s}, {parts: dc/s, at: 8 s, repair: 1 s}]
simulation: {duration: 16 s}
