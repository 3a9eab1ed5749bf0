# Three reservations of a third each fit on a link, though a third is no whole number of bits.
platform:
  sites:
    cloud: {nodes: {n: {count: 4, devices: {kind: gpu}}}}
    edge: {uplink: {to: cloud, bandwidth: 20 Mbps}}
workload:
  applications: {a: {tasks: {t: {device: gpu}}, flows: {from: source, to: t, bandwidth: 6.666666666666667 Mbps}}}
  requests: {count: 4}
