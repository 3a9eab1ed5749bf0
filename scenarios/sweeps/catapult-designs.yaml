title: Cost and power of four ranking designs on eight servers
cases:
  software:
    set:
      platform.sites.pod.fabrics: null
      platform.sites.pod.nodes.server.devices:
        &cpu-only [{kind: cpu, capacity: 12 cores, sharing: time-shared, price: 100/month, power: {busy: 100 W}}]
      workload.requests.application: ranking-software
  central board:  # six FPGAs in one machine, so two stages share one
    set:
      platform.sites.pod.nodes.server.devices: *cpu-only
      platform.sites.pod.nodes.board:
        nic: {bandwidth: 10 Gbps, latency: 15 us}
        power: 150 W
        devices:
          kind: fpga
          count: 6
          capacity: {logic: 100%, ram: 100%, dsp: 100%}
          price: 30/month
          power: {idle: 20 W, busy: 25 W}
          load_time: 1 s
          bus: {bandwidth: 63 Gbps, latency: 2 us}
      platform.sites.pod.fabrics.torus.topology: ring:6
      platform.sites.pod.fabrics.torus.members: board
      workload.applications.ranking.tasks.spare.replicas: 0
      workload.applications.ranking.tasks.features.needs: {logic: 74%, ram: 49%, dsp: 12%}
      workload.applications.ranking.tasks.compress.needs: {logic: 20%, ram: 50%}
      workload.applications.ranking.tasks.compress.time: 17.778 us  # assumed: twice as slow in less RAM
      workload.applications.ranking.mapping: first-free
  rack switch:
    set: {platform.sites.pod.fabrics: null}
  torus: {}
scenario: ../catapult-group.yaml
set: {simulation.warm_up: 1 s}
seeds: 10
plots:
  price: {type: bars, x: case, y: platform_price_per_month, x_label: Design, y_label: Price (USD per month)}
  power: {type: bars, x: case, y: mean_power_w, x_label: Design}
