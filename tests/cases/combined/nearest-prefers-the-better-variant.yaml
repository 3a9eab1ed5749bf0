# Both variants are equally near, so the faster is taken, though it is listed second.
platform: {sites: {s: {nodes: {n: {devices: [{kind: cpu}, {kind: gpu}]}}}}}
workload:
  applications: {a: {tasks: {t: {variants: [{device: cpu, time: 5 s}, {device: gpu, time: 1 s}]}}}}
  requests: {count: 1}
policies: {placement: nearest}
