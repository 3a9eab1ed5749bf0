title: GPU jobs admitted by free memory
extends: gpu-overlap.yaml
platform:
  sites:
    lab:
      nodes:
        jetson:
          devices:
            - {kind: cpu, capacity: 6 cores, sharing: time-shared, power: {busy: 6 W}}
            - {kind: gpu, capacity: 8 GB, sharing: time-shared, when_full: wait, power: {busy: 10 W}}
workload:
  applications:  # enough that memory decides how many use the GPU
    super-resolution: {workers: 4}
    ffmpeg: {workers: 4}
