"""Every command on a small input, a usual one, and one ten times larger."""
from collections.abc import Callable
from pathlib import Path

from inputs import network, swf_log
from measure import ROOT, Bench, Cost, heading, row


def three_tier(times: float) -> list[str]:
    counts = {"cloud": 5, "carrier": 20, "user": 60, "input": 300}
    changes = [f"platform.sites.{tier}.count={max(1, int(count * times))}" for tier, count in counts.items()]
    changes += [f"workload.requests.count={int(500 * times)}", f"workload.requests.every={10 / times} s",
                "policies.reconfiguration=satisfaction"]
    return [f"--set={change}" for change in changes]


def breadth(bench: Bench) -> None:
    python = ROOT / "examples/python/scenario.yaml"
    meshes = {0.1: "mesh:4x4", 1: "mesh:8x8", 10: "mesh:25x25"}

    def on_three_tier(*arguments: object) -> tuple[str, Callable[[float], Cost]]:
        return "three-tier", lambda n: bench.kumosim(*arguments, *three_tier(n))

    def imported(kind: str, write: Callable[[Path, int], Path], size: int) -> Callable[[float], Cost]:
        return lambda n: bench.kumosim("import", kind, write(bench.folder / "input", int(size * n)), "--out=imported")

    commands: dict[str, tuple[str, Callable[[float], Cost]]] = {
        "run": on_three_tier("run", "three-tier", "--out=run"),
        "run --report": on_three_tier("run", "three-tier", "--report", "--out=run"),
        "run --allow-commands": on_three_tier("run", python, "--allow-commands", "--out=run"),
        "validate": on_three_tier("validate", "three-tier"),
        "show": on_three_tier("show", "three-tier", "--out=show"),
        "sweep": ("20 seeds of three-tier", lambda n: bench.sweep("three-tier", "--seeds", int(20 * n))),
        "route": ("transpose on 64 boards", lambda n: bench.kumosim("route", "transpose", "--topology", meshes[n])),
        "import swf": ("50,000 jobs", imported("swf", swf_log, 50_000)),
        "import gml": ("200 nodes", imported("gml", network, 200)),
    }
    heading("Every command", "command", "usual input", "a tenth of it", "usual", "ten times it")
    for name, (usual, measure) in commands.items():
        row(f"`{name}`", usual, *[measure(size) for size in (0.1, 1, 10)])
    for name in ("list", "schema"):
        row(f"`{name}`", "", "", bench.kumosim(name), "")
