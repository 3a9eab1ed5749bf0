title: Terasort over 1 GbE, with SimGrid's model of TCP in place of the calibrated efficiency
extends: terasort-1gbe.yaml
platform:
  sites:
    lab:
      nodes:
        server:
          nic:
            efficiency: null
            latency: 50 us  # assumed
simulation: {network: tcp}
