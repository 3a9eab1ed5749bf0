title: Ranking and three other pipelines on one Catapult pod
description: Every server invokes ranking, over the torus if it belongs to the pipeline and else over Ethernet.
platform: ../platforms/catapult-pod.yaml
x-stage: &stage {device: fpga, time: 20 us, concurrency: 1}  # assumed, as are the other pipelines
workload:
  extends: ../workloads/ranking.yaml
  applications:
    math:
      one_site: true
      tasks: {m1: *stage, m2: *stage, m3: *stage}
      flows: [{from: source, to: m1, size: 4 kB}, {from: m1, to: m2, size: 4 kB}, {from: m2, to: m3, size: 4 kB}]
      workers: unlimited
    physics:
      one_site: true
      tasks: {p1: *stage, p2: *stage, p3: *stage, p4: *stage, p5: *stage}
      flows:
        - {from: source, to: p1, size: 4 kB}
        - {from: p1, to: p2, size: 4 kB}
        - {from: p2, to: p3, size: 4 kB}
        - {from: p3, to: p4, size: 4 kB}
        - {from: p4, to: p5, size: 4 kB}
      workers: unlimited
    vision:
      one_site: true
      tasks: {v1: *stage, v2: *stage, v3: *stage, v4: *stage}
      flows:
        - {from: source, to: v1, size: 16 kB}
        - {from: v1, to: v2, size: 16 kB}
        - {from: v2, to: v3, size: 8 kB}
        - {from: v3, to: v4, size: 8 kB}
      workers: unlimited
  invocations: {rate: 20000/s, from: site, start: 1 s, for: 100 ms}  # once the FPGAs are loaded
  requests:
    count: 7
    in_turn: true
    source: pod-0/server-0
    mix: [{application: ranking}, {application: physics}, {application: ranking}, {application: math}, {application: vision}]
policies:
  mapping: path
