title: Terasort over FPGA serial links, as the paper estimates it
platform: ../platforms/spark-fpga.yaml
workload: ../workloads/terasort.yaml
