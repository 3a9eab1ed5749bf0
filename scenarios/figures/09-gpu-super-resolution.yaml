title: "GPU overlap (Miyakawa, Li and Sugaya), Fig. 3"
cases:
  one worker: {scenario: ../gpu-sequential.yaml}
  two workers: {scenario: ../gpu-overlap.yaml}
set:
  workload.requests: {application: super-resolution, source: lab/job-server}
vary:
  workload.requests.input: [0.25 MB, 0.5 MB, 1 MB, 2 MB]
seeds: 10
baseline: {case: one worker}
plots:
  fig3:
    type: bars
    title: "Fig. 3: ten super-resolution jobs"
    x: workload.requests.input
    y: makespan_s
    by: case
    y_label: Time for all jobs (s)
    note: Calibrated to the published saving of 1-7% in the mean. The text gives no absolute times.
