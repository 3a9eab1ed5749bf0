title: What splitting a video pipeline across three tiers gains
scenario: ../video-pipeline.yaml
cases:
  one site: {set: {workload.applications.video.one_site: true}}
  split: {}
  edge-ward: {set: {policies.placement: edge-ward}}
vary:
  workload.requests.count: [100, 200, 300, 400, 500, 600]
seeds: 5
baseline: {case: one site}
plots:
  placed: {type: lines, x: workload.requests.count, y: placed, by: case, x_label: Cameras}
  price: {type: lines, x: workload.requests.count, y: mean_initial_price_per_month, by: case, x_label: Cameras}
  response: {type: lines, x: workload.requests.count, y: mean_response_time_s, by: case, x_label: Cameras}
