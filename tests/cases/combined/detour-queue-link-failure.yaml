# Each path holds one reservation: the direct one gives 2.01 s for 60, and the detour 3.04 s for 240.
# The first request goes direct, the second round, and the third waits 18 s for the first to leave.
# The direct link is out from 30 to 42 s. The third is down until the second leaves at 36 s, and goes round until 42 s.
# Seven invocations take 2.01 s and seven 3.04 s, and that of 32 s fails. Of 85 s of deployments, 6 s are down.
# The bill is 60 a month for 20 + 10 + 8 s, and 240 for 35 + 6 s.
platform:
  sites:
    a: {}
    b: {}
    c: {nodes: {server: {devices: [{kind: gpu, capacity: 16 GB}]}}}
  links:
    - {from: a, to: c, bandwidth: 100 Mbps, latency: 10 ms, price: 100/month}
    - {from: a, to: b, bandwidth: 100 Mbps, latency: 20 ms, price: 200/month}
    - {from: b, to: c, bandwidth: 100 Mbps, latency: 20 ms, price: 200/month}
workload:
  applications:
    feed:
      tasks: {work: {device: gpu, needs: 1 GB, time: 1 s}}
      flows: [{from: source, to: work, size: 7.5 MB, bandwidth: 60 Mbps}]
      invocations: {every: 6 s}
  requests:
    - {source: a, lifetime: 20 s}
    - {source: a, start: 1 s, lifetime: 35 s}
    - {source: a, start: 2 s}
policies: {queue: fcfs}
failures: [{parts: a--c, at: 30 s, repair: 12 s}]
simulation: {duration: 50 s}
