# GPU (1 s) down 0.5-2.5, fallback CPU 10 s, both with retries. Arrivals 1, 2, 3. #0 on the CPU 1-11; #1 queued.
# Return at 2.5: nothing has failed, so all three complete. Bill to 20: 18x2 + 2x1.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: cpu, price: 3600/h}, {kind: gpu, price: 7200/h}]}}}}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 1 s}}, retries: 1, fallback: b, invocations: {start: 1 s, every: 1 s, count: 3}}
    b: {tasks: {t: {device: cpu, time: 10 s}}, retries: 1}
  requests: {source: dc, application: a}
failures: [{parts: dc/s/gpu, at: 0.5 s, repair: 2 s}]
simulation: {duration: 20 s}
