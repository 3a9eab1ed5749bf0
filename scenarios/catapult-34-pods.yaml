title: A million invocations of 204 ranking pipelines on 34 Catapult pods
platform:
  extends: ../platforms/catapult-pod.yaml
  sites: {pod: {count: 34}}  # published
workload:
  extends: ../workloads/ranking.yaml
  invocations: {rate: 20000/s, count: 4902, from: group, start: 1 s}
  requests: {application: ranking, count: 204, source: pod, in_turn: true}
