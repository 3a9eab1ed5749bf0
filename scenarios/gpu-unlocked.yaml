title: GPU jobs with two workers and no lock, so that large ones die
extends: gpu-overlap.yaml
platform:
  sites:
    lab:
      nodes:
        jetson:
          devices:
            - {kind: cpu, capacity: 6 cores, sharing: time-shared, power: {busy: 6 W}}
            - {kind: gpu, capacity: 8 GB, sharing: time-shared, when_full: fail, power: {busy: 10 W}}
