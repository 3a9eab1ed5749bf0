# The applications and requests of Yamato's placement study. All is published unless marked.
applications:
  nas-ft:
    tasks:
      analyse:
        variants: [{device: gpu, needs: 1 GB, time: 5.8 s}]
    flows:
      - {from: source, to: analyse, size: 0.2 MB, bandwidth: 2 Mbps}
  mri-q:
    tasks:
      analyse:
        variants: [{device: fpga, needs: 10%, time: 2.0 s}]
    flows:
      - {from: source, to: analyse, size: 0.15 MB, bandwidth: 1 Mbps}

invocations: {every: 1 min}  # assumed

requests:
  count: 500
  every: 10 s  # assumed; only the order matters
  source: input
  mix:
    - application: nas-ft
      weight: 3
      limits:
        - {max_price: 7500/month}
        - {max_price: 8500/month}
        - {max_price: 10000/month}
        - {max_response_time: 6 s}
        - {max_response_time: 7 s}
        - {max_response_time: 10 s}
        - {max_price: 7500/month, max_response_time: 10 s}
        - {max_price: 8500/month, max_response_time: 7 s}
        - {max_price: 8500/month, max_response_time: 10 s}
        - {max_price: 10000/month, max_response_time: 6 s}
        - {max_price: 10000/month, max_response_time: 7 s}
        - {max_price: 10000/month, max_response_time: 10 s}
    - application: mri-q
      weight: 1
      limits:
        - {max_price: 12500/month}
        - {max_price: 20000/month}
        - {max_response_time: 4 s}
        - {max_response_time: 8 s}
        - {max_price: 12500/month, max_response_time: 8 s}
        - {max_price: 20000/month, max_response_time: 4 s}
        - {max_price: 20000/month, max_response_time: 8 s}
