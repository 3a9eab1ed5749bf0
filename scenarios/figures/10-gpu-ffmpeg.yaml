title: "GPU overlap (Miyakawa, Li and Sugaya), Fig. 4"
cases:
  one worker: {scenario: ../gpu-sequential.yaml}
  two workers: {scenario: ../gpu-overlap.yaml}
set:
  workload.requests: {application: ffmpeg, source: lab/job-server}
vary:
  workload.requests.input: [10 MB, 20 MB, 35 MB, 50 MB]
seeds: 10
baseline: {case: one worker}
plots:
  fig4:
    type: bars
    title: "Fig. 4: five FFmpeg jobs"
    x: workload.requests.input
    y: makespan_s
    by: case
    y_label: Time for all jobs (s)
    note: Calibrated to the published saving of 6-24% in the mean. The text gives no absolute times.
