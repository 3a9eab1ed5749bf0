title: "Placement and reconfiguration (Yamato), Fig. 5"
description: A round of reconfiguration over the last 100, 200 or 400 of 500 requests, under 100 seeds.
scenario: ../three-tier.yaml
set: {workload.invocations: null}
vary:
  policies.reconfiguration.window: [100, 200, 400]
  policies.reconfiguration.move_cost: [0, 0.01]
seeds: 100
plots:
  fig5a:
    title: "Fig. 5a: applications moved"
    x: policies.reconfiguration.window
    y: moved
    by: policies.reconfiguration.move_cost
    labels: &labels
      policies.reconfiguration.window: Applications in the round
      moved: Applications moved
      mean_moved_score: Mean score (2 = unchanged)
      "0": as written
      "0.01": a move costs 0.01
    published: [{x: 100, y: 10}, {x: 200, y: 20}, {x: 400, y: 40}]
    note: >-
      A prediction. The paper's text says about a tenth. The method as written moves about twice that, since it also
      makes moves that score 1.993.
  fig5b:
    title: "Fig. 5b: score of those moved"
    x: policies.reconfiguration.window
    y: mean_moved_score
    by: policies.reconfiguration.move_cost
    labels: *labels
    from_zero: false
    published: [{x: 100, y: 1.96}, {x: 200, y: 1.96}, {x: 400, y: 1.96}]
    note: A prediction. The paper's text says about 1.96 at any size of round.
