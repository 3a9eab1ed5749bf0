# fast 2 s, slow 5 s. Five at once: fast(2), fast(4), slow(5), fast(6), fast(8). fast fails at 3 for ever:
# #1 hardware; #3, #4 go to slow: 10, 15. Responses 2,5,10,15. Bill 3+15.
platform:
  sites:
    fast: {nodes: {s: {devices: [{kind: gpu, speed: 3, price: 3600/h}]}}}
    slow: {nodes: {s: {devices: [{kind: gpu, speed: 1.2, price: 3600/h}]}}}
    cam: {}
  links: [{from: cam, to: fast}, {from: cam, to: slow}]
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 6 s}}, replicas: [fast, slow], dispatch: earliest-finish, invocations: {count: 5}}}
  requests: {source: cam}
failures: [{parts: fast, at: 3 s}]
