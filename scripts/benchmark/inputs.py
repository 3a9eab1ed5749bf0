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


def crowded_log(path: Path, jobs: int, processors: int, load: float, in_batches: bool) -> Path:
    """Jobs of all widths, from seconds to days, that offer this load. Estimates are up to ten times too long.

    With `in_batches`, narrow jobs often come in like batches and estimates are round, as in real logs.
    """
    draw = random.Random(1)
    round_times = (600, 1800, 3600, 4 * 3600, 12 * 3600, 86_400, 259_200)
    drawn: list[tuple[float, int, int, int]] = []
    while len(drawn) < jobs:
        widest = processors if draw.random() < 0.05 else processors // 8
        size = draw.choices([1, 2 ** draw.randint(1, widest.bit_length() - 1), draw.randint(2, processors // 16)],
                            [40, 48, 12])[0]
        length = min(draw.lognormvariate(7, 2), round_times[-1])
        estimate = int(length * draw.uniform(1, 5)) + 1
        copies = 1
        if in_batches:
            estimate = next((time for time in round_times if time >= estimate), round_times[-1])
            if size <= 8 and draw.random() < 0.03:
                copies = min(int(20 * draw.paretovariate(1)), 3000)
        drawn += [(draw.expovariate(1) if copy == 0 else 0, int(length * draw.uniform(0.5, 1)), size, estimate)
                  for copy in range(copies)]
    del drawn[jobs:]
    work = sum(ran * size for _, ran, size, _ in drawn)
    seconds_a_gap = work / processors / load / sum(gap for gap, *_ in drawn)
    submitted = 0.0
    with path.open("w") as log:
        log.write(f"; MaxProcs: {processors}\n")
        for number, (gap, ran, size, estimate) in enumerate(drawn):
            submitted += gap * seconds_a_gap
            log.write(f"{number} {submitted:.0f} -1 {ran} {size} -1 -1 -1 {estimate} -1 1 {draw.randrange(100)} "
                      "1 -1 -1 -1 -1 -1\n")
    return path


def gpu_trace(folder: Path, nodes: int, pods: int) -> tuple[Path, Path]:
    """Made-up pods and nodes in the form of Alibaba's trace. A pod comes each second, and runs for about 1,200."""
    draw = random.Random(1)
    shapes = [(96, 8, "A"), (96, 8, "A"), (104, 2, "B"), (64, 8, "C"), (32, 4, "C"), (16, 2, "D")]
    kinds = [(draw.randint(2, 12) * gpus, gpus, draw.choice([1000, draw.randint(5, 80) * 10]) if gpus == 1 else 1000)
             for gpus in draw.choices([1, 2, 8], [96, 3, 1], k=140)] + [(cores, 0, 0) for cores in range(4, 32, 3)]
    node_rows = ["sn,cpu_milli,memory_mib,gpu,model"]
    for number in range(nodes):
        cores, gpus, model = draw.choice(shapes)
        node_rows.append(f"n{number},{cores * 1000},{cores * 4096},{gpus},{model}")
    pod_rows = ["name,cpu_milli,memory_mib,num_gpu,gpu_milli,creation_time,deletion_time"]
    weights = [1 / rank for rank in range(1, len(kinds) + 1)]
    for number, (cores, gpus, share) in enumerate(draw.choices(kinds, weights, k=pods)):
        pod_rows.append(f"p{number},{cores * 1000},{cores * 3072},{gpus},{share},{number},"
                        f"{number + int(draw.expovariate(1 / 1200))}")
    (folder / "pods.csv").write_text("\n".join(pod_rows) + "\n")
    (folder / "nodes.csv").write_text("\n".join(node_rows) + "\n")
    return folder / "pods.csv", folder / "nodes.csv"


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
