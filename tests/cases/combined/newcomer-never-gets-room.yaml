# The second request fits only at the edge. The first is to move to the cloud for it, but a trace stalls its state for
# good. So the second is never placed.
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, speed: 0.5}}}}
    edge: {uplink: {to: cloud, bandwidth: 1 MB/s, trace: [{at: 2 s, bandwidth: 0 MB/s}]}, nodes: {n: {devices: {kind: gpu}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, state: 10 MB}}
  requests: [{source: edge}, {source: edge, start: 1 s, pin: edge}]
policies: {placement: make-room}
simulation: {duration: 11 s}
