# The second request books the GPU and 70 Mbps of the direct link from 20 s, when the first is expected to leave.
# The third's 50 Mbps would clash with that booking, so it starts at once on the detour: 1.4 s in place of 1.1 s.
# The fourth's 60 Mbps fit on neither path, and it books the direct link from 30 s.
# The first leaves early, at 15 s. The second then starts, and the fourth follows at 25 s and leaves at 55 s.
# The waits are 0, 14, 0 and 22 s.
platform:
  sites:
    a: {}
    b: {}
    c: {nodes: {server: {devices: [{kind: gpu}, {kind: cpu, capacity: 8 cores}]}}}
  links:
    - {from: a, to: c, bandwidth: 100 Mbps, latency: 100 ms}
    - {from: a, to: b, bandwidth: 100 Mbps, latency: 200 ms}
    - {from: b, to: c, bandwidth: 100 Mbps, latency: 200 ms}
workload:
  applications:
    gpu20: {tasks: &gpu {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, bandwidth: 20 Mbps}]}
    gpu70: {tasks: *gpu, flows: [{from: source, to: t, bandwidth: 70 Mbps}]}
    cpu50:
      tasks: &cpu {t: {device: cpu, needs: 1 core, time: 1 s}}
      flows: [{from: source, to: t, bandwidth: 50 Mbps}]
    cpu60: {tasks: *cpu, flows: [{from: source, to: t, bandwidth: 60 Mbps}]}
  requests:
    - {application: gpu20, source: a, lifetime: 15 s, estimate: 20 s}
    - {application: gpu70, source: a, start: 1 s, lifetime: 10 s}
    - {application: cpu50, source: a, start: 2 s, lifetime: 30 s}
    - {application: cpu60, source: a, start: 3 s, lifetime: 30 s}
policies: {queue: conservative}
