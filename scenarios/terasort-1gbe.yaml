title: Terasort of 20 GB on two servers over 1 GbE
platform: ../platforms/spark-1gbe.yaml
workload:
  extends: ../workloads/terasort.yaml
  applications:
    terasort:
      tasks:  # calibrated: this run took 14.0 s of CPU time
        map: {time: {per_input: 0.7 s/GB}}
        sort: {time: {per_input: 0.7 s/GB}}
