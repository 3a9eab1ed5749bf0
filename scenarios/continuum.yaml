title: A month of Jetsons, FiC meshes and Catapult pods together
description: >-
  Every workload on one platform, with departures, live migration, failures, a link that fades and a source that
  moves. Values that the single-system files do not give are assumed.
platform:
  currency: JPY
  sites:
    cloud:
      count: 2
      electricity_price: 18/kWh
      carbon_intensity: 300 g/kWh
      nodes:
        server:
          count: 48
          nic: {bandwidth: 10 Gbps, latency: 15 us}
          power: 150 W
          devices:
            - {kind: cpu, capacity: 12 cores, sharing: time-shared, price: 50000/month, power: {busy: 100 W}}
            - kind: fpga
              model: catapult
              capacity: {logic: 100%, ram: 100%, dsp: 100%}
              price: 120000/month
              power: {idle: 20 W, busy: 25 W}
              load_time: 1 s
              bus: {bandwidth: 63 Gbps, latency: 2 us}
        gpu-server:
          count: 4
          devices: [{kind: gpu, capacity: 16 GB, price: 100000/month, power: {idle: 50 W, busy: 300 W}}]
      fabrics:
        torus: {topology: "torus:6x8", members: server/fpga, cable: {bandwidth: 2 GB/s, latency: 400 ns}}
    carrier:
      count: 8
      electricity_price: 25/kWh
      carbon_intensity: 450 g/kWh
      uplink:
        to: cloud
        bandwidth: 1 Gbps
        latency: 5 ms
        price: 80000/month
        trace: [{at: 12 d, bandwidth: 300 Mbps, latency: 15 ms}, {at: 13 d, bandwidth: 1 Gbps, latency: 5 ms}]
      nodes:
        board:
          count: 25
          power: 5 W
          devices:
            kind: fpga
            model: fic
            price: 150000/month
            clear_time: 0.5 s
            load_time: 2 s
            power: {idle: 15 W, busy: 30 W}
            bus: {bandwidth: 20 Mbps}
        gpu-server:
          count: 2
          devices: [{kind: gpu, capacity: 8 GB, price: 62500/month, power: {idle: 30 W, busy: 180 W}}]
      fabrics:
        mesh:
          topology: mesh:5x5
          members: board
          cable: {bandwidth: 8.5 Gbps, latency: 500 ns}
          stdm: {lanes: 4, slots: 2, word: 170 bit, payload: 75.29412%}
    user:
      count: 24
      electricity_price: 31/kWh
      carbon_intensity: 450 g/kWh
      uplink: {to: carrier, bandwidth: 100 Mbps, latency: 2 ms, price: 30000/month}
      nodes:
        gateway: {devices: [{kind: dispatcher, sharing: time-shared}]}
        jetson:
          nic: {bandwidth: 1 Gbps}
          power: 4 W
          devices:
            - {kind: cpu, capacity: 6 cores, sharing: time-shared, price: 5000/month, power: {busy: 6 W}}
            - {kind: gpu, model: jetson, capacity: 8 GB, sharing: exclusive, price: 75000/month, power: {busy: 10 W}}

workload:
  extends:
    - ../workloads/three-tier.yaml
    - ../workloads/gpu-jobs.yaml
    - ../workloads/fic-jobs.yaml
    - ../workloads/lenet.yaml
    - ../workloads/ranking.yaml
    - ../workloads/terasort.yaml
  applications:
    nas-ft: {state: 200 MB, downtime: 1 s}
    mri-q: {state: 50 MB, downtime: 1 s}
    super-resolution: {workers: 2}
    ffmpeg: {workers: 2}
    lenet-pcie: null
    ranking: {invocations: {rate: 6/min, from: group}}
    terasort: {tasks: {map: {replicas: 8, spread: true, at: cloud}, sort: {replicas: 8}}}
  invocations: {every: {exponential: 5 min}}
  requests:
    - rate: 60/day
      daily_curve: &by-day [1, 3, 4, 2]
      lifetime: {exponential: 2 d}
      mix:
        - application: nas-ft
          weight: 3
          limits: [{max_response_time: 7 s}, {max_response_time: 10 s}, {max_price: 8500/month}, {max_price: 10000/month}]
        - application: mri-q
          limits: [{max_response_time: 5 s}, {max_response_time: 8 s}, {max_price: 20000/month}]
    - rate: 100/day
      daily_curve: *by-day
      lifetime: until-done
      mix: [{application: super-resolution}, {application: ffmpeg}]
    - rate: 60/day
      lifetime: {lognormal: [6 h, 4 h]}
      pin_above: 1
      mix: [{application: lenet-pi, weight: 4}, {application: chain, weight: 3}, {application: fan, weight: 2}, {application: exchange}]
    - {application: ranking, count: 6, source: cloud, in_turn: true}
    - {application: terasort, every: 1 d, source: cloud, lifetime: until-done}
  source_moves:
    - {at: 10 d, from: user-0, to: user-3}

policies:
  mapping: compact
  reconfiguration: {name: satisfaction, period: 12 h, move_cost: 0.01}
failures:
  - {parts: [cloud/server/fpga, carrier/board], mtbf: 1 year, repair: {exponential: 1 d}}
  - {parts: [user/jetson, carrier/gpu-server, cloud/gpu-server], mtbf: 90 d, repair: {exponential: 12 h}}
  - {parts: carrier-3, at: 20 d, repair: 2 h}
simulation: {duration: 30 d, warm_up: 2 d}
output:
  report: true
  sample_every: 12 h
  plots:
    gpu-use:
      type: time-series
      title: GPU use by tier
      y: utilisation
      by: tier
      where: {kind: gpu}
