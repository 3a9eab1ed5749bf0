title: GPU jobs with two workers and a lock on the GPU
extends: gpu-sequential.yaml
workload:
  applications:  # published
    super-resolution: {workers: 2}
    ffmpeg: {workers: 2}
