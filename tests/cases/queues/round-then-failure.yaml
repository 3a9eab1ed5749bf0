# A blocker has the edge (speed 2) 0-50. J works in the cloud; the round at 50 moves it: copy 50-60, pause 60-65, work 60.
# The edge fails at 100, work 130, checkpoint 100: 30 lost. Cloud again 100-400. Bill 50 + 400. Busy 50+60+35+300 s at 100 W.
platform:
  sites:
    cloud: {nodes: {host: {devices: [{kind: cpu, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}}
    edge:
      uplink: {to: cloud, bandwidth: 80 Mbps}
      nodes: {host: {devices: [{kind: cpu, speed: 2, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}}
workload:
  applications: {job: {tasks: {t: {device: cpu}}, state: 100 MB, downtime: 5 s}}
  requests: [{run_time: 100 s}, {run_time: 400 s, checkpoint: 50 s}]
policies: {queue: conservative, reconfiguration: {name: satisfaction, when: departure}}
failures: [{parts: edge/host, at: 100 s, repair: 20 s}]
