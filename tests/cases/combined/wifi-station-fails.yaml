# Both .8 MB/s for 1 s; far fails; near sends 4 MB in 1 s: 2. far starts again at 3: 7.8.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    near: {uplink: {to: cloud, bandwidth: 4 MB/s, wifi: true}}
    far: {uplink: {to: cloud, bandwidth: 1 MB/s, wifi: true}}
workload: {applications: {x: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 4.8 MB}], invocations: {count: 1}, retries: 1}}, requests: [{source: near}, {source: far}]}
failures: [{parts: far/uplink, at: 1 s, repair: 2 s}]
