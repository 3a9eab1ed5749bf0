title: "Terasort (Takagi et al.), Fig. 1"
extends: ../terasort-1gbe.yaml
output:
  sample_every: 1 s
  plots:
    fig1-cpu:
      type: time-series
      title: "Fig. 1: CPU use on 1 GbE"
      y: utilisation
      where: {kind: cpu}
      y_scale: 100
      y_label: CPU use (%)
      note: Calibrated to the published run time of 73.0 s. The text gives no values for the curves; we assume phases that do not overlap.
    fig1-network:
      type: time-series
      title: "Fig. 1: traffic on 1 GbE"
      y: throughput_mbps
      where: {kind: nic}
      y_scale: 0.0005  # each byte passes two network cards
      y_label: Traffic in the cluster (Gbit/s)
      note: Calibrated to the published 12.25 GB.
