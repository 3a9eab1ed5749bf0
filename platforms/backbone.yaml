# Written by: kumosim import gml examples/network/backbone.gml
sites:
  "Sapporo": {}
  "Sendai": {}
  "Niigata": {}
  "Tokyo": {}
  "Kanazawa": {}
  "Nagoya": {}
  "Osaka": {}
  "Hiroshima": {}
  "Matsuyama": {}
  "Fukuoka": {}
  "Naha": {}
links:
  - {from: "Sapporo", to: "Sendai", bandwidth: 1000 Mbps, latency: 2.6708 ms}
  - {from: "Sapporo", to: "Niigata", bandwidth: 1000 Mbps, latency: 3.0197 ms}
  - {from: "Sendai", to: "Tokyo", bandwidth: 1000 Mbps, latency: 1.5323 ms}
  - {from: "Niigata", to: "Tokyo", bandwidth: 1000 Mbps, latency: 1.2785 ms}
  - {from: "Niigata", to: "Kanazawa", bandwidth: 1000 Mbps, latency: 1.2966 ms}
  - {from: "Tokyo", to: "Nagoya", bandwidth: 10000 Mbps, latency: 1.2897 ms}
  - {from: "Tokyo", to: "Osaka", bandwidth: 10000 Mbps, latency: 1.9817 ms}
  - {from: "Tokyo", to: "Osaka", bandwidth: 10000 Mbps, latency: 1.9817 ms}
  - {from: "Kanazawa", to: "Osaka", bandwidth: 1000 Mbps, latency: 1.1643 ms}
  - {from: "Nagoya", to: "Osaka", bandwidth: 10000 Mbps, latency: 0.6980 ms}
  - {from: "Osaka", to: "Hiroshima", bandwidth: 1000 Mbps, latency: 1.4021 ms}
  - {from: "Osaka", to: "Matsuyama", bandwidth: 1000 Mbps, latency: 1.3404 ms}
  - {from: "Hiroshima", to: "Fukuoka", bandwidth: 1000 Mbps, latency: 1.0486 ms}
  - {from: "Matsuyama", to: "Fukuoka", bandwidth: 1000 Mbps, latency: 1.1048 ms}
  - {from: "Fukuoka", to: "Naha", bandwidth: 100 Mbps, latency: 4.3069 ms}
