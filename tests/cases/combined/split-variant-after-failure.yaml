# The least price within 6 s has decode at the edge (100) and detect on two cheap GPUs and a dear one (500): 4 s.
# Both dear GPUs fail at 22.5 s, so detect is placed anew on the edge's FPGAs (2.5 s, 1300), which load for 2 s.
# The invocation of 20 s starts again at 24.5 s and ends at 27 s. Those in the window take 4, 7, 2.5, 2.5 and 2.5 s.
# The window is 95 s, of which 2 s are down. The bill is 600 a month for 17.5 s and 1300 for 77.5 s.
platform:
  sites:
    cloud:
      nodes:
        host: {devices: [{kind: cpu, capacity: 4 cores, price: 200/month}]}
        cheap: {count: 2, devices: [{kind: gpu, price: 100/month}]}
        dear: {count: 2, devices: [{kind: gpu, price: 300/month, speed: 2}]}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes:
        box:
          devices:
            - {kind: cpu, capacity: 4 cores, price: 400/month}
            - {kind: fpga, count: 3, price: 400/month, load_time: 2 s}
workload:
  applications:
    video:
      tasks:
        decode: {device: cpu, needs: 1 core, time: 1 s}
        detect:
          replicas: 3
          variants: [{device: gpu, time: 2 s}, {device: fpga, time: 1.5 s}]
      flows:
        - {from: source, to: decode, size: 100 MB}
        - {from: decode, to: detect, size: 10 MB}
      retries: 1
      invocations: {every: 10 s, count: 6}
  requests: [{source: edge, max_response_time: 6 s, minimize: price}]
failures: [{parts: cloud/dear, at: 22.5 s}]
simulation: {warm_up: 5 s, duration: 100 s}
