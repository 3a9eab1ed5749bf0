title: The three-tier study with CPU fallbacks
extends: three-tier.yaml
workload:
  applications:
    nas-ft:
      tasks:
        analyse:
          variants:
            - {device: gpu, needs: 1 GB, time: 5.8 s}
            - {device: cpu, needs: 10%, time: 29 s}  # published: 5 times slower; the share is assumed
    mri-q:
      tasks:
        analyse:
          variants:
            - {device: fpga, needs: 10%, time: 2.0 s}
            - {device: cpu, needs: 10%, time: 14 s}  # published: 7 times slower; the share is assumed
