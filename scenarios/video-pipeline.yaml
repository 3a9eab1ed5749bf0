title: A video pipeline, split across user edge, carrier edge and cloud
description: >-
  Each camera's clips are decoded, searched for objects, and their objects recognised. The data shrinks from task to task
  while the work grows. The platform is the three-tier study's; all else is assumed.
platform: ../platforms/three-tier.yaml
workload:
  applications:
    video:
      tasks:
        decode: {device: cpu, needs: 5%, time: 0.2 s}
        detect:
          variants:
            - {device: gpu, needs: 1 GB, time: 0.3 s}
            - {device: cpu, needs: 15%, time: 1.5 s}
        recognise:
          variants:
            - {device: gpu, needs: 2 GB, time: 0.6 s}
            - {device: fpga, needs: 10%, time: 0.9 s}
      flows:
        - {from: source, to: decode, size: 1 MB, bandwidth: 8 Mbps}
        - {from: decode, to: detect, size: 0.2 MB, bandwidth: 2 Mbps}
        - {from: detect, to: recognise, size: 20 kB, bandwidth: 0.5 Mbps}
      invocations: {every: 10 s, count: 6}
  requests: {count: 400, every: 1 s, source: input, max_response_time: 5 s, minimize: price}
