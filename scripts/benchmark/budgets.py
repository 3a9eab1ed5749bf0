"""Large jobs against their budgets of time and memory."""
from inputs import network, study_on_network, swf_log, time_trace, well_connected
from measure import ROOT, Bench, Cost, heading, row


def report(job: str, cost: Cost, budget: str, result: str = "") -> None:
    row(job, cost, f"{cost.peak_mb:.0f} MB", budget, result)


def scale(bench: Bench) -> None:
    heading("Large jobs", "job", "time", "memory", "budget", "result")
    report("three-tier", bench.run("three-tier"), "0.2 s")
    report("paper-x50", bench.run(ROOT / "tests/cases/placement/paper-x50.yaml"), "1 s, 200 MB")
    report("a million requests, 2,000 times the platform", bench.run("bench/three-tier-x2000"), "60 s, 4 GB",
           f"gap {bench.summary()['total_gap']:g}")
    bench.once(bench.program, "import", "gml", network(bench.folder / "net.gml", 60), "--out", "net")
    cost = bench.run(study_on_network(bench.folder / "net.yaml", "net/platform.yaml", 60))
    report("a round of 600 on a well-connected graph", cost, "promptly",
           f"gain {bench.summary()['satisfaction_gain']:.1f}, gap {bench.summary()['total_gap']:.2g}")
    for size in ("four", "eight", "sixteen"):
        cost = bench.run(ROOT / f"tests/cases/split/{size}-tasks.yaml")
        report(f"graphs of {size} tasks, each at its best", cost, "1 s",
               f"{bench.summary()['requests']:g} requests, {bench.summary()['unproven_placements']:g} unproven")
    cost = bench.run(well_connected(bench.folder / "graph.yaml", 1000, {}))
    report("10,000 requests on a graph of 1,000 sites", cost, "1 s")
    for sites, budget in ((300, "1 s, 500 MB"), (600, "")):
        at_random = {"placement": "random", "reconfiguration": "satisfaction"}
        cost = bench.run(well_connected(bench.folder / "graph.yaml", sites, at_random))
        report(f"{10 * sites:,} placed at random on {sites} sites, and a round", cost, budget,
               f"gap {bench.summary()['total_gap']:.2g}")
    report("1 TB terasort on 256 nodes", bench.run("bench/terasort-256"), "10 s, 1 GB")
    racks = "platform.sites.lab.nodes.server.rack={size: 16, uplink: {bandwidth: 40 Gbps}}"
    report("the same in racks of 16", bench.run("bench/terasort-256", racks), "1 s")
    staggered = "workload.applications.terasort.tasks.map.time={uniform: [2 s, 3 s]}"
    report("the same with senders that start over a second", bench.run("bench/terasort-256", staggered), "")
    steps = "workload.applications.training.repeat=1000"
    report("1,000 steps of training on 64 GPUs", bench.run("training", steps), "")
    report("a million invocations on 34 pods", bench.run("catapult-34-pods"), "10 s")
    for queue in ("fcfs", "easy"):
        report(f"10,000 queued jobs on 16x16, {queue}", bench.run("bench/fic-queue", f"policies.queue={queue}"), "10 s")
    shallow = "policies.queue={name: conservative, depth: 32}"
    cost = bench.run("bench/fic-queue", shallow, "workload.requests.count=1000")
    report("1,000 of them, conservative at depth 32", cost, "1 s")
    report("continuum, with its report", bench.run("continuum"), "30 s")
    log = swf_log(bench.folder / "log.swf", 1_000_000)
    report("a million-job SWF log: import", bench.kumosim("import", "swf", log, "--out", "log"), "20 s, 1 GB for both")
    report("and run", bench.run("log/scenario.yaml"), "")
    for rows in (1_000_000, 10_000_000):
        trace = time_trace(bench.folder / "times.csv", rows)
        cost = bench.run("starter", "simulation=null", "workload.requests.count=1",
                         f"workload.applications.detector.invocations={{file: {trace}}}")
        report(f"{rows:,} invocation times from CSV", cost, "constant memory")
    cost = bench.run(ROOT / "examples/python/scenario.yaml", "workload.invocations=null", "simulation=null",
                     "policies.reconfiguration=none", "workload.requests.count=50000",
                     "workload.requests.lifetime=1000 s")
    report("50,000 requests through a Python policy", cost, "10,000 a second",
           f"{bench.summary()['placed'] / cost.wall_s:,.0f} decisions a second")
    report("all figures", bench.kumosim("figures", "--out", "figures"), "30 s")
    cost = bench.sweep("terasort-block", "--seeds", 2000, "--jobs", 1)
    report("a sweep of 2,000 tiny runs, one at a time", cost, "5 ms a run", f"{cost.wall_s / 2:.1f} ms a run")
    one, two = (bench.sweep("three-tier-month", "--seeds", 40, "--jobs", jobs) for jobs in (1, 2))
    report("a sweep of 40 runs on 2 cores", two, "1.8x one core", f"{one.wall_s / two.wall_s:.2f}x")
    cost = bench.sweep("terasort-block", "--seeds", 100_000)
    table = max(path.stat().st_size for path in bench.folder.glob("sweep-*/runs.csv"))
    report("a sweep of 100,000 runs", cost, "its table, beyond the program", f"runs.csv has {table / 1e6:.0f} MB")


def routing(bench: Bench) -> None:
    heading("Slot routing", "traffic", "topology", "slots by dimension-order", "by min-slots", "lower bound", "time")
    for pattern, size in (("transpose", 16), ("reversal", 16), ("uniform", 16), ("all-to-all", 8), ("all-to-all", 16)):
        for shape in ("mesh", "torus"):
            route = ("route", pattern, "--topology", f"{shape}:{size}x{size}", "--out", "route")
            bench.once(bench.program, *route, "--policy", "dimension-order")
            plain = bench.summary("route")["slots"]
            cost = bench.kumosim(*route)
            row(pattern, route[3], plain, bench.summary("route")["slots"], bench.summary("route")["lower_bound"], cost)
