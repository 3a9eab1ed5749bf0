title: "GPU overlap (Miyakawa, Li and Sugaya), Fig. 1, one worker"
extends: ../gpu-sequential.yaml
workload:
  requests: {count: 1, mix: [{application: ffmpeg}]}
output:
  plots:
    fig1-sequential:
      type: gantt
      title: "Fig. 1: five FFmpeg jobs, one worker"
      labels: {lab/jetson/cpu-0: CPU, lab/jetson/gpu-0: GPU, lab/job-server/dispatcher-0: server}
      note: Calibrated. The text gives no absolute times.
