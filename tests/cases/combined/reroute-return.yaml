# Direct 2 MB/s fails at 2; restart over b at 1 MB/s. At 6 (4 MB sent) it returns to the direct link: 6 MB by 9; run to 10.
platform:
  sites: {a: {}, b: {}, c: {nodes: {s: {devices: [{kind: gpu, price: 3600/h}]}}}}
  links: [{from: a, to: c, bandwidth: 16 Mbps}, {from: a, to: b, bandwidth: 8 Mbps, latency: 0.5 s}, {from: b, to: c, bandwidth: 8 Mbps, latency: 0.5 s}]
workload:
  applications: {x: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 10 MB}], retries: 1, invocations: {count: 1}}}
  requests: {source: a}
failures: [{parts: a--c, at: 2 s, repair: 4 s}]
