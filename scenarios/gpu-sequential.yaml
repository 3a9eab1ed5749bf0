title: GPU jobs on a Jetson, one at a time
platform: ../platforms/jetson.yaml
workload: ../workloads/gpu-jobs.yaml
policies:
  queue: fcfs
