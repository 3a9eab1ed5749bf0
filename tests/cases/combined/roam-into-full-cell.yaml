# a reserves .5 MB/s (12.5% of air at 4 MB/s); at 1 s its source moves to a .25 MB/s station that cannot carry it: no route, down.
# Nothing completes, and it is up for 1 of 10 s.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    a: {uplink: {to: cloud, bandwidth: 4 MB/s, wifi: true}}
    b: {uplink: {to: cloud, bandwidth: 0.25 MB/s, wifi: true}}
workload: {applications: {x: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 2 MB, bandwidth: 0.5 MB/s}], invocations: {count: 1}}}, requests: {source: a}, source_moves: [{at: 1 s, from: a, to: b}]}
simulation: {duration: 10 s}
