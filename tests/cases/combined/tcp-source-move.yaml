# Half is sent by 1.1301; the rest waits .2602 again and takes .5 s: 1.8903.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    a: {uplink: {to: cloud, bandwidth: 1 MB/s, latency: 10 ms}}
    b: {uplink: {to: cloud, bandwidth: 2 MB/s, latency: 20 ms}}
workload: {applications: {x: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 1.94 MB}], invocations: {count: 1}}}, requests: {source: a}, source_moves: [{at: 1.1301 s, from: a, to: b}]}
simulation: {network: tcp}
