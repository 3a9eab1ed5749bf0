# Best-fit: a, b on one node, c on the other. w (whole GPU) waits from 10. b ends at 20, the round joins a and c, w starts at 20.
# p (priority 5) pre-empts the last to start, w, at 30 (10 lost), and runs to 40. w runs 40-90. GPU seconds 100+10+100+60+5.
platform: {sites: {hall: {nodes: {host: {count: 2, devices: [{kind: cpu, capacity: 8 cores}, {kind: gpu}]}}}}}
workload:
  applications: {pod: {tasks: {c: {device: cpu, needs: 2 cores}, g: {device: gpu, needs: 50%, with: c}}}}
  requests: {file: pods-defragment.csv}
policies: {queue: easy, mapping: best-fit, preemption: requeue, reconfiguration: {name: defragment, when: departure}}
