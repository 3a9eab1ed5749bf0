# Link fails at 1 s within the 1.301 s wait; repaired at 2; 2 + 1.301 + 1 = 4.301. Down 1 of 10 s.
platform:
  sites:
    cloud: {nodes: {box: {devices: [{kind: gpu, sharing: time-shared}]}}}
    u: {uplink: {to: cloud, bandwidth: 1 MB/s, latency: 100 ms}}
workload: {applications: {a: {tasks: {t: {device: gpu}}, flows: [{from: source, to: t, size: 0.97 MB}], invocations: {count: 1}, retries: 1}}, requests: {source: u}}
failures: [{parts: u/uplink, at: 1 s, repair: 1 s}]
simulation: {network: tcp, duration: 10 s}
