# A round at 10 s swaps two deployments, with no spare room. One is stopped. The other copies 10-20 s and pauses to 25
# s; the first copies 25-35 s and pauses to 40 s, and pays nothing for those 30 s.
platform:
  sites:
    p: {nodes: {n: {devices: [{kind: gpu, model: Y, price: 3600/h}]}}}
    q: {nodes: {n: {devices: [{kind: gpu, model: X, price: 3600/h}]}}}
  links: [{from: p, to: q, bandwidth: 8 Mbps}]
workload:
  applications:
    a: {tasks: {t: {variants: [{device: gpu, models: X, time: 1 s}, {device: gpu, models: Y, time: 2 s}]}}, state: 10 MB, downtime: 5 s}
    b: {tasks: {t: {variants: [{device: gpu, models: Y, time: 1 s}, {device: gpu, models: X, time: 2 s}]}}, state: 10 MB, downtime: 5 s}
  requests: [{application: a, source: p}, {application: b, source: q}]
policies: {placement: nearest, reconfiguration: {name: satisfaction, period: 10 s}}
simulation: {duration: 100 s}
