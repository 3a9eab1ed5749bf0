title: 100 steps of training on 64 GPUs, on a fat tree and on a torus with the same cables
scenario: ../training.yaml
set: {workload.applications.training.tasks.step.time: 2 ms}  # assumed: short, so that latency shows
cases:
  ring on fat tree: {}
  ring on torus:
    set: {platform.sites.hall.fabrics.net.topology: "torus:4x4x4"}
  tree on fat tree:
    set: {workload.applications.training.flows.0.pattern: tree-all-reduce}
  tree on torus:
    set:
      platform.sites.hall.fabrics.net.topology: "torus:4x4x4"
      workload.applications.training.flows.0.pattern: tree-all-reduce
vary:
  workload.applications.training.flows.0.size: [0.1 MB, 0.3 MB, 1 MB, 3 MB, 10 MB, 30 MB, 100 MB]
plots:
  steps:
    x: workload.applications.training.flows.0.size
    y: makespan_s
    by: case
    x_label: Gradients
    log_y: true
