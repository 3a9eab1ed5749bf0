# Fast (speed 2): loads 0-10, works 10-110 = 200, fails exactly at a checkpoint: 0 lost. Slow: loads 110-120, works to 170,
# fails: 50 lost. Fast (back at 160): loads 170-180, 200 left, ends 280. Reloading is down: 260/280.
# Bill 220*2 + 60 = 500. Energy: fast 200*120 + 30*10, slow 50*120 + 120*10 = 31500.
platform:
  sites:
    hall:
      nodes:
        fast: {power: {idle: 10 W, busy: 20 W}, devices: [{kind: cpu, speed: 2, load_time: 10 s, price: 7200/h, power: {idle: 0 W, busy: 100 W}}]}
        slow: {power: {idle: 10 W, busy: 20 W}, devices: [{kind: cpu, load_time: 10 s, price: 3600/h, power: {idle: 0 W, busy: 100 W}}]}
workload:
  applications: {job: {tasks: {t: {device: cpu}}}}
  requests: [{run_time: 400 s, checkpoint: 100 s}]
policies: {queue: easy}
failures: [{parts: hall/fast, at: 110 s, repair: 50 s}, {parts: hall/slow, at: 170 s}]
