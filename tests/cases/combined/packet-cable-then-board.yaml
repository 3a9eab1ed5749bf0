# One hop takes 1 + 2.1 + 1 s, and the first invocation also waits 3 s for loading: 7.1. The second is cut at 22 s and
# starts again over three hops: 2 + 4.3. The cable is back for the third and fourth: 4.1 each. The fifth goes two hops
# to the spare: 4.2.
platform:
  sites:
    s:
      nodes: {n: {count: 4, devices: [{kind: fpga, price: 3600/h, load_time: 3 s}]}}
      fabrics: {f: {topology: "ring:4", members: n, cable: {bandwidth: 8 Mbps, latency: 0.1 s}}}
workload:
  applications:
    a:
      tasks: {x: {device: fpga, time: 1 s}, y: {device: fpga, time: 1 s}, z: {device: fpga, spare: true}}
      flows: [{from: x, to: y, size: 2 MB}]
      retries: 1
      invocations: {every: 20 s}
  requests: {}
failures: [{parts: s/f/0-1, at: 22 s, repair: 10 s}, {parts: s/n-1, at: 65.5 s}]
simulation: {duration: 100 s}
