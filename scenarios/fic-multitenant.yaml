title: Many tenants queue for slices of an 8x8 Flow-in-Cloud mesh
platform:
  extends: ../platforms/fic-mesh.yaml
  sites: {lab: {fabrics: {mesh: {stdm: {slots: 4}}}}}  # assumed
workload:
  extends: ../workloads/fic-jobs.yaml
  invocations: {every: 10 s, start: 3 s}
  requests:
    count: 300
    rate: 43/h
    source: lab/host
    lifetime: {lognormal: [10 min, 8 min]}
    estimate_factor: {uniform: [1, 2]}
    mix:
      - {application: chain, weight: 5}
      - {application: fan, weight: 3}
      - {application: exchange, weight: 2}
policies:
  queue: easy
  mapping: compact
