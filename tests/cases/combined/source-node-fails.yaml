# The source is a node with no card. It is down from 2.5 to 5.5 s, so the invocations at 3, 4 and 5 s fail.
platform: {sites: {s: {nodes: {camera: {}, server: {devices: {kind: gpu}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 0.1 s}}, flows: {from: source, to: t}}}
  invocations: {every: 1 s}
  requests: {source: s/camera}
failures: {parts: s/camera, at: 2.5 s, repair: 3 s}
simulation: {duration: 10 s}
