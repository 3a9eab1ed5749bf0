title: Two million invocations on a platform 100 times the size
extends: edge-requests.yaml
platform:
  sites: {cloud: {count: 500}, carrier: {count: 2000}, user: {count: 6000}}
workload:
  requests:
    - {count: 18000, in_turn: true, mix: [{pin_above: 0}, {pin_above: 1}, {pin_above: 2}]}
    - {count: 18000, in_turn: true, mix: [{pin_above: 1}, {pin_above: 2}, {pin_above: 0}]}
    - {count: 14000, in_turn: true, mix: [{pin_above: 2}, {pin_above: 0}, {pin_above: 1}]}
simulation: {duration: 2400 s}
