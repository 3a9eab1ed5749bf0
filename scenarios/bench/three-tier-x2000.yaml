title: A million requests placed and reconfigured on 2,000 times the three-tier platform
extends: ../three-tier.yaml
platform:
  sites: {cloud: {count: 10000}, carrier: {count: 40000}, user: {count: 120000}, input: {count: 600000}}
workload:
  invocations: null
  requests: {count: 1000000}
policies:
  reconfiguration: {after: 0, every: 1000000, window: 800000}
simulation: null
