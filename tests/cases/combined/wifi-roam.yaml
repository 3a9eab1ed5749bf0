# Own cells at 2 MB/s for 1 s (2 MB of 4). Then a's source joins b's cell at c: 1 MB/s each, 2 s: 3.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    a: {uplink: {to: cloud, bandwidth: 2 MB/s, wifi: one}}
    b: {uplink: {to: cloud, bandwidth: 2 MB/s, wifi: two}}
    c: {uplink: {to: cloud, bandwidth: 2 MB/s, wifi: two}}
workload: {applications: {x: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 4 MB}], invocations: {count: 1}}}, requests: [{source: a}, {source: b}], source_moves: [{at: 1 s, from: a, to: c}]}
