"""Ratios against a plain SimGrid program on the same platform files, measured side by side."""
from measure import ROOT, Bench, heading, row

CASES = ROOT / "tests/cases/network"
FAIR = ("--cfg=network/model:CM02", "--cfg=network/crosstraffic:0")
FLOW = "workload.applications.exchange.flows.0."


def network(bench: Bench) -> None:
    heading("Networks against plain SimGrid", "traffic", "platform", "network", "kumosim", "SimGrid", "ratio", "target",
            "simulated time, ours and SimGrid's")
    bench.once("g++", "-O2", "-std=c++17", "-w", ROOT / "scripts/peers/plain_simgrid.cpp", "-lsimgrid", "-o", "plain")
    cases = (("ring-all-reduce", "fat-tree-256", 256, "fair", "20x"),
             ("ring-all-reduce", "fat-tree-256", 256, "tcp", ""),
             ("all-to-all", "backbone-24", 24, "tcp", "1x"), ("all-to-all", "torus-64", 64, "tcp", "1x"),
             ("all-to-all", "torus-64", 64, "fair", "1x"), ("all-to-all", "fat-tree-256", 256, "tcp", "1x"))
    for pattern, platform, hosts, model, target in cases:
        size, for_peer = (64e6, 64e6) if pattern == "ring-all-reduce" else (hosts * hosts * 1e6, 1e6)
        file = CASES / f"{platform}.xml"
        ours = bench.run(CASES / "all-reduce-256.yaml", f"platform={file}", f"simulation.network={model}",
                         f"{FLOW}pattern={pattern}", f"{FLOW}size={size} B")
        peer = bench.measure("./plain", file, pattern, for_peer, *(FAIR if model == "fair" else ()))
        row(pattern, platform, model, ours, peer, f"{peer.wall_s / ours.wall_s:.1f}x", target,
            f"{bench.summary()['makespan_s']:.4f} s, {float(peer.output.split()[-1]):.4f} s")
