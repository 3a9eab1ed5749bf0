title: Placement and reconfiguration policies over a month
scenario: ../three-tier-month.yaml
cases:
  optimal: {set: {policies.reconfiguration: none}}
  nearest: {set: {policies.placement: nearest, policies.reconfiguration: none}}
  cloud-first: {set: {policies.placement: cloud-first, policies.reconfiguration: none}}
  make-room: {set: {policies.placement: make-room, policies.reconfiguration: none}}
  satisfaction: {}
  no-harm: {set: {policies.reconfiguration.name: no-harm}}
seeds: 10
baseline: {case: optimal}
report: true
plots:
  rejected: &difference
    {type: bars, table: differences, x: case, y: rejected, x_label: Policy, title: Difference from optimal placement alone}
  response-time: {<<: *difference, y: mean_response_time_s}
  price: {<<: *difference, y: mean_final_price_per_month}
  satisfaction: {<<: *difference, y: mean_satisfaction}
  migrations: {<<: *difference, y: migrations}
  energy: {<<: *difference, y: energy_per_invocation_j}
