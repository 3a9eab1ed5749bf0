# Twelve reserved cores serve twelve one-core runs at full speed. Twenty-four take twice as long.
platform: {sites: {s: {nodes: {n: {devices: {kind: cpu, capacity: 24 cores}}}}}}
workload:
  applications:
    twelve: {tasks: {t: {device: cpu, needs: 12 cores, uses: 1 core, time: 10 s}}, workers: unlimited, invocations: {count: 12}}
    more: {tasks: {t: {device: cpu, needs: 12 cores, uses: 1 core, time: 10 s}}, workers: unlimited, invocations: {count: 24}}
  requests: [{application: twelve}, {application: more}]
