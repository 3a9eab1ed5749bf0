# Runs at 0-1 and 2-3 s. The third is killed at 4.5 s and retried on the fallback, which has no retries of its own,
# until 7.5 s. The fourth finishes there, 8.5-11.5 s, though the GPU is back at 10.5 s. Two more take 1 s each. Bill:
# 10 s at 2 and 6 s at 1.
platform: {sites: {dc: {nodes: {s: {devices: [{kind: cpu, price: 3600/h}, {kind: gpu, price: 7200/h}]}}}}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 1 s}}, retries: 1, fallback: b, invocations: {clients: 1, think: 1 s}}
    b: {tasks: {t: {device: cpu, time: 3 s}}}
  requests: {source: dc, application: a}
failures: [{parts: dc/s/gpu, at: 4.5 s, repair: 6 s}]
simulation: {duration: 16 s}
