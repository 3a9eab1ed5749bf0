title: "Terasort (Takagi et al.), Fig. 2"
extends: ../terasort-10gbe.yaml
output:
  sample_every: 1 s
  plots:
    fig2-cpu:
      type: time-series
      title: "Fig. 2: CPU use on 10 GbE"
      y: utilisation
      where: {kind: cpu}
      y_scale: 100
      y_label: CPU use (%)
      note: Calibrated to the published run time of 38.0 s. The text gives no values for the curves; we assume phases that do not overlap.
    fig2-network:
      type: time-series
      title: "Fig. 2: traffic on 10 GbE"
      y: throughput_mbps
      where: {kind: nic}
      y_scale: 0.0005  # each byte passes two network cards
      y_label: Traffic in the cluster (Gbit/s)
      note: Calibrated to the published 12.25 GB.
