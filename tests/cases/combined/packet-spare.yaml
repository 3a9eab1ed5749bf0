# x on 0, y on 1, spare on 2; load 0-3. One invocation: 1+2+0.1+1 = 4.1; the first waits for the load: 7.1; #1 4.1.
# Board 1 fails at 42 in #2's transfer. y takes the spare (2), the spare is replaced (3); load 42-45; route 0-3-2: 4.2.
# #2 ends 49.2 (9.2); #3, #4 4.2. Mean 28.8/5 = 5.76. Availability 0.97 (the first load is not after a failure). Bill 300.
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
failures: [{parts: s/n-1, at: 42 s}]
simulation: {duration: 100 s}
