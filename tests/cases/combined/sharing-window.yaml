# All arrive at 5 = warm_up; duration 20. r: 4 of 8 cores reserved, uses 1, six runs of 10 s: all end after 15 s, at 20 (count).
# x: exclusive GPU, three runs of 10 s: 10, 20, 30. Mean (90+60)/9 = 16.667. Bill 0.5*15+15 = 22.5. Energy 750+1500. Throughput 7/15.
platform:
  sites:
    s:
      nodes:
        n:
          devices:
            - {kind: cpu, capacity: 8 cores, price: 3600/h, power: {idle: 0 W, busy: 100 W}}
            - {kind: gpu, capacity: 16 GB, sharing: exclusive, price: 3600/h, power: {idle: 0 W, busy: 100 W}}
workload:
  applications:
    r: {tasks: {t: {device: cpu, needs: 4 cores, uses: 1 core, time: 10 s}}, workers: unlimited, invocations: {count: 6, start: 5 s}}
    x: {tasks: {t: {device: gpu, time: 10 s}}, workers: unlimited, invocations: {count: 3, start: 5 s}}
  requests: [{application: r}, {application: x}]
simulation: {warm_up: 5 s, duration: 20 s}
