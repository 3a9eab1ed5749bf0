"""Ratios against SimPy and HiGHS, measured side by side."""
import gzip
import re
import shutil
import statistics
from collections.abc import Collection
from pathlib import Path

from inputs import mixed_case
from lp_parts import write_parts
from measure import ROOT, Bench, heading, row


def number_after(label: str, text: str) -> float:
    return float(re.findall(label + r"\s*(\S+)", text)[-1])


def simulation(bench: Bench) -> None:
    heading("Simulation against SimPy", "scenario", "kumosim, invocations per CPU-second", "SimPy", "ratio", "target",
            "mean response, ours and SimPy's", "memory")
    cases = (("", 1, 60, 20), ("-x100", 100, 60, 12), ("-busy", 1, 2, 4), ("-busy-x100", 100, 2, 4))
    for name, scale, gap, target in cases:
        ours = bench.run(f"bench/edge-requests{name}")
        rate = bench.summary()["invocations"] / ours.cpu_s
        peer = bench.once("/usr/bin/python3", ROOT / "scripts/peers/edge_requests_simpy.py", scale, 2e6, gap).output
        peer_rate = number_after("per_cpu_s=", peer)
        row(f"edge-requests{name}", f"{rate:,.0f}", f"{peer_rate:,.0f}", f"{rate / peer_rate:.1f}x", f"{target}x",
            f"{bench.summary()['mean_response_time_s']:.4f} s, {number_after('mean_response_s=', peer):.4f} s",
            f"{ours.peak_mb:.0f} MB")


def check_optimum(bench: Bench, scenario: Path, least_cost: float) -> None:
    summary = bench.summary()
    if summary["unproven_rounds"] > 0 or abs(summary["satisfaction_gain"] + least_cost) > 1e-4:
        raise SystemExit(f"{scenario}: kumosim and HiGHS do not prove the same optimum")


def compare_round(bench: Bench, scenario: Path, model: Path) -> tuple[float, float]:
    """Wall seconds of kumosim and of HiGHS, which must prove the same optimum."""
    ours = bench.run(scenario)
    peer = bench.measure("highs", "--options_file", "highs.txt", model)
    check_optimum(bench, scenario, number_after("Primal bound", peer.output))
    return ours.wall_s, peer.wall_s


def compare_by_parts(bench: Bench, scenario: Path) -> tuple[float, float]:
    """As compare_round(), but HiGHS is given one independent part at a time."""
    bench.once(bench.program, "run", scenario, "--set", "output.lp=true", "--out", "model")
    ours = bench.run(scenario)
    peers = [bench.once("highs", "--options_file", "highs.txt", part)
             for part in write_parts(bench.folder / "model/round-1.lp")]
    check_optimum(bench, scenario, sum(number_after("Primal bound", peer.output) for peer in peers))
    return ours.wall_s, sum(peer.wall_s for peer in peers)


def geometric_means(pairs: Collection[tuple[float, float]]) -> tuple[float, float]:
    return statistics.geometric_mean(ours for ours, _ in pairs), statistics.geometric_mean(peer for _, peer in pairs)


def worst_of(pairs: Collection[tuple[float, float]]) -> tuple[float, float]:
    return min(pairs, key=lambda pair: pair[1] / pair[0])


def optimisation(bench: Bench) -> None:
    if not shutil.which("highs"):
        print("\nHiGHS is left out: put conda-forge's `highs` on PATH.")
        return
    heading("Reconfiguration against HiGHS", "case", "kumosim, whole run", "HiGHS, the round alone", "ratio", "target")
    (bench.folder / "highs.txt").write_text("threads=1\nmip_rel_gap=0\nmip_abs_gap=0\n")
    times = {}
    for name in ("paper-x50", "mixed-a", "mixed-b"):
        model = bench.folder / f"{name}.lp"
        model.write_bytes(gzip.decompress((ROOT / f"tests/cases/placement/{name}.lp.gz").read_bytes()))
        times[name] = compare_round(bench, ROOT / f"tests/cases/placement/{name}.yaml", model)
    for seed in range(101, 111):
        scenario = mixed_case(bench.folder / "mixed.yaml", seed)
        bench.once(bench.program, "run", scenario, "--set", "output.lp=true", "--out", "model")
        times[f"mixed-{seed}"] = compare_round(bench, scenario, bench.folder / "model/round-1.lp")
    large = times.pop("paper-x50")
    fine = [compare_by_parts(bench, path) for path in sorted((ROOT / "tests/cases/rounds").glob("*.yaml"))]
    fine += [compare_by_parts(bench, mixed_case(bench.folder / "fine.yaml", seed, True)) for seed in range(201, 207)]
    for name, (ours, peer), target in (("paper-x50", large, "5x"),
                                       ("12 of mixed sizes, geometric mean", geometric_means(times.values()), "8x"),
                                       ("the worst of those", worst_of(times.values()), ""),
                                       ("8 of finely graded sizes, geometric mean", geometric_means(fine), "3x"),
                                       ("the worst of those", worst_of(fine), "")):
        row(name, f"{ours * 1000:.0f} ms", f"{peer * 1000:.0f} ms", f"{peer / ours:.1f}x", target)
