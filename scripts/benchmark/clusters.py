"""Queues against a plain textbook scheduler and against their budgets, and the packing of GPUs."""
import csv
from collections.abc import Iterator

from budgets import report
from inputs import crowded_log, gpu_trace
from measure import ROOT, Bench, heading, row


def requests_of(bench: Bench) -> Iterator[dict[str, str]]:
    with (bench.folder / "run/requests.csv").open() as table:
        yield from csv.DictReader(table)


def queue_lengths(bench: Bench) -> str:
    """As arrivals and starts find them. In one instant, arrivals come first."""
    steps = sorted((float(job[column]), is_start) for job in requests_of(bench)
                   for column, is_start in (("arrival_s", False), ("start_s", True)))
    length = longest = total = 0
    for _, is_start in steps:
        length += -1 if is_start else 1
        longest = max(longest, length)
        total += length
    return f"queue of {total // len(steps):,} on average, {longest:,} at most"


def against_reference(bench: Bench) -> None:
    heading("Backfilling against the reference scheduler", "policy", "kumosim", "reference", "ratio", "queue")
    log = crowded_log(bench.folder / "log.swf", 6000, 256, 1.3, in_batches=False)
    bench.once(bench.program, "import", "swf", log, "--out", "log")
    for policy in ("easy", "conservative"):
        ours = bench.run("log/scenario.yaml", f"policies.queue={policy}")
        peer = bench.measure("/usr/bin/python3", ROOT / "scripts/peers/reference_scheduler.py", log, 256, policy)
        theirs = {job["job_id"]: float(job["start_s"]) for job in csv.DictReader(peer.output.splitlines())}
        if theirs != {job["id"]: float(job["start_s"]) for job in requests_of(bench)}:
            raise SystemExit(f"{policy}: kumosim and the reference scheduler start jobs at other times")
        row(policy, ours, peer, f"{peer.wall_s / ours.wall_s:.0f}x", queue_lengths(bench))


def pods(bench: Bench) -> None:
    def import_trace(nodes: int) -> None:
        pod_list, node_list = gpu_trace(bench.folder, nodes, 8000)
        bench.once(bench.program, "import", "alibaba-gpu", pod_list, "--nodes", node_list, "--out", "pods")

    import_trace(1213)
    for mapping in ("best-fit", "fgd", "pack"):
        cost = bench.run("pods/scenario.yaml", "policies.queue=reject", f"policies.mapping={mapping}",
                         "workload.requests.shuffle=true", "workload.requests.demand=130%")
        report(f"made-up pods fill 1,213 nodes: {mapping}", cost, "0.5 s",
               f"{bench.summary()['gpu_allocation']:.2%} allocated")
    import_trace(150)
    for policy in ("easy", "conservative"):
        cost = bench.run("pods/scenario.yaml", f"policies.queue={policy}")
        report(f"8,000 pods queue for 150 nodes: {policy}", cost, "", queue_lengths(bench))


def long_logs(bench: Bench) -> None:
    for name, in_batches in (("in batches", True), ("all unlike", False)):
        log = crowded_log(bench.folder / "log.swf", 450_000, 8192, 0.95, in_batches)
        bench.once(bench.program, "import", "swf", log, "--out", "log")
        for policy, budget in (("easy", "5 s, 300 MB"), ("conservative", "60 s, 300 MB")):
            cost = bench.run("log/scenario.yaml", f"policies.queue={policy}")
            report(f"450,000 jobs on 8,192 processors, {name}: {policy}", cost, budget, queue_lengths(bench))


def clusters(bench: Bench) -> None:
    against_reference(bench)
    heading("Large clusters", "job", "time", "memory", "budget", "result")
    pods(bench)
    long_logs(bench)
