"""Writes seeded inputs of any size."""
import json
import random
from pathlib import Path


def mixed_case(path: Path, seed: int, is_fine: bool = False) -> Path:
    """500 requests for 24 applications of different sizes on the three-tier platform, and one round over them all."""
    draw = random.Random(seed)
    applications = {}
    for number in range(24):
        on_gpu = draw.random() < 0.75
        needs = f"{draw.randint(1, 8) / 2} GB" if on_gpu else f"{draw.choice([8, 12, 15, 18, 25, 30])}%"
        if is_fine:
            needs = f"{draw.randint(5, 40) / 10} GB" if on_gpu else f"{draw.randint(5, 30)}%"
        applications[f"app-{number}"] = {
            "tasks": {"t": {"device": "gpu" if on_gpu else "fpga", "needs": needs,
                            "time": f"{draw.uniform(2, 8):.2f} s"}},
            "flows": [{"from": "source", "to": "t", "size": f"{draw.uniform(0.02, 0.2):.3f} MB",
                       "bandwidth": f"{draw.choice([0.3, 0.5, 0.8, 1.1, 1.7])} Mbps"}]}
    requests = {"count": 500, "minimize": ["price", "response_time"], "mix": [{"application": a} for a in applications]}
    path.write_text(json.dumps({"platform": "three-tier", "seed": seed, "policies": {"reconfiguration": "satisfaction"},
                                "workload": {"applications": applications, "requests": requests}}))
    return path


def well_connected(path: Path, sites: int, policies: dict[str, str]) -> Path:
    """A GPU at each site of a random graph, and ten requests a site that each reserve a path."""
    draw = random.Random(sites)
    server = {"nodes": {"server": {"devices": [{"kind": "gpu", "capacity": "16 GB", "price": "100/month"}]}}}
    links = [{"from": f"s{site}", "to": f"s{other}", "bandwidth": "10 Gbps", "latency": f"{draw.randint(1, 9)} ms"}
             for site in range(1, sites) for other in sorted({draw.randrange(site), draw.randrange(site)})]
    application = {"tasks": {"t": {"device": "gpu", "needs": "1 GB", "time": "10 ms"}},
                   "flows": [{"from": "source", "to": "t", "size": "1 MB", "bandwidth": "10 Mbps"}]}
    path.write_text(json.dumps({"platform": {"sites": {f"s{site}": server for site in range(sites)}, "links": links},
                                "workload": {"applications": {"a": application}, "requests": {"count": 10 * sites}},
                                "policies": policies}))
    return path


def swf_log(path: Path, jobs: int) -> Path:
    """Jobs that load 1,024 processors to about 90%, with overestimated run times."""
    draw = random.Random(1)
    with path.open("w") as log:
        log.write("; MaxProcs: 1024\n")
        submitted = 0.0
        for number in range(jobs):
            submitted += draw.expovariate(1 / 110)
            ran = int(draw.expovariate(1 / 1000))
            log.write(f"{number} {submitted:.0f} -1 {ran} {2 ** draw.randint(0, 9)} -1 -1 -1 "
                      f"{int(ran * draw.uniform(1, 4)) + 60} -1 1 1 1 -1 -1 -1 -1 -1\n")
    return path


def time_trace(path: Path, rows: int) -> Path:
    with path.open("w") as trace:
        trace.write("TIMESTAMP,Tokens\n")
        for second in range(rows // 10):
            minute = f"2024-01-{1 + second // 86400:02} {second // 3600 % 24:02}:{second // 60 % 60:02}"
            trace.write("".join(f"{minute}:{second % 60:02}.{tenth}000000,100\n" for tenth in range(10)))
    return path


def network(path: Path, nodes: int) -> Path:
    """A ring with as many chords, in GML."""
    draw = random.Random(1)
    lines = [f'node [ id {n} label "n{n}" Latitude {draw.uniform(30, 45)} Longitude {draw.uniform(130, 145)} ]'
             for n in range(nodes)]
    lines += [f"edge [ source {n} target {(n + step) % nodes} LinkSpeedRaw 2e8 ]"
              for n in range(nodes) for step in (1, draw.randrange(2, nodes))]
    path.write_text("graph [\n" + "\n".join(lines) + "\n]\n")
    return path


def study_on_network(path: Path, platform: str, nodes: int) -> Path:
    """Servers of many prices at every third node, and one round over 10 requests a node."""
    draw = random.Random(1)
    sites = {f"n{n}": {"nodes": {"server": {"count": 3, "devices": [
        {"kind": "gpu", "capacity": "24 GB", "price": f"{draw.randint(50, 150)}/month"}]}}} for n in range(0, nodes, 3)}
    applications = {f"a{size}": {"tasks": {"t": {"device": "gpu", "needs": f"{size / 2} GB", "time": "20 ms"}},
                                 "flows": [{"from": "source", "to": "t", "bandwidth": f"{3 + size} Mbps"}]}
                    for size in range(1, 8)}
    requests = {"count": 10 * nodes, "mix": [{"application": name} for name in applications]}
    path.write_text(json.dumps({"platform": {"extends": platform, "sites": sites},
                                "workload": {"applications": applications, "requests": requests},
                                "policies": {"reconfiguration": "satisfaction"}}))
    return path
