# Copy 2-6, pause 6-8. #0 (4) has 3 s left, 1.5 at b: 9.5. #1 (7) 9.5-12. Responses 5.5, 5.
# Window 5-20: only #1 counts; move began before it. Availability 13/15. Bill 3x1 + 12x2. Busy 1+4 s (still in the pause).
platform:
  sites:
    a: {nodes: {s: {devices: [{kind: gpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    b: {nodes: {s: {devices: [{kind: gpu, speed: 2, price: 7200/h, power: {idle: 0 W, busy: 100 W}}]}}}
  links: [{from: a, to: b, bandwidth: 8 Mbps}]
workload:
  applications: {x: {tasks: {t: {device: gpu, at: source, time: 5 s}}, state: 4 MB, downtime: 2 s, invocations: {start: 4 s, every: 3 s, count: 2}}}
  requests: {source: a}
  source_moves: [{at: 2 s, from: a, to: b}]
simulation: {warm_up: 5 s, duration: 20 s}
