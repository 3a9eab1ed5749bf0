# Batch 2, wait 3, 2+1 s. Arrivals 0,2,4,6,8. {0,2} 2-5; at 4.5 s-0 fails: both killed, and #2 (in the forming batch) too; mended on s-1.
# {0,2} 4.5-7.5; {4,6} starts at 6 in the same reservation: half speed; first ends 9, second 10.5. #4 waits to 11, ends 13.
# Responses 9,7,6.5,4.5,5. Two completions by 9. Busy 2-9. Energy: s-0 20+250; s-1 45+450.
platform: {sites: {dc: {nodes: {s: {count: 2, devices: [{kind: gpu, price: 3600/h, power: {idle: 10 W, busy: 100 W}}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 2 s, batch: {size: 2, wait: 3 s, time_per_item: 1 s}}}, workers: unlimited, retries: 1, invocations: {every: 2 s}}}
  requests: {source: dc}
failures: [{parts: dc/s-0, at: 4.5 s}]
simulation: {duration: 9 s}
