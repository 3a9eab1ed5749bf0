"""Every command on a small input, a usual one, and one ten times larger."""
from collections.abc import Callable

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
    commands: dict[str, tuple[str, Callable[[float], Cost]]] = {
        "run": ("three-tier", lambda n: bench.kumosim("run", "three-tier", *three_tier(n), "-o", "run")),
        "run --report": ("three-tier", lambda n: bench.kumosim("run", "three-tier", *three_tier(n), "--report", "-o", "run")),
        "run, Python policy": ("three-tier", lambda n: bench.kumosim("run", python, *three_tier(n), "--allow-commands", "-o", "run")),
        "validate": ("three-tier", lambda n: bench.kumosim("validate", "three-tier", *three_tier(n))),
        "show": ("three-tier", lambda n: bench.kumosim("show", "three-tier", *three_tier(n), "-o", "show")),
        "sweep": ("20 seeds", lambda n: bench.sweep("three-tier", "--seeds", int(20 * n))),
        "route": ("transpose on 64 boards", lambda n: bench.kumosim("route", "transpose", "--topology", meshes[n], "-o", "route")),
        "import swf": ("50,000 jobs", lambda n: bench.kumosim("import", "swf", swf_log(bench.folder / "log.swf", int(5e4 * n)), "-o", "log")),
        "import gml": ("200 nodes", lambda n: bench.kumosim("import", "gml", network(bench.folder / "net.gml", int(200 * n)), "-o", "net")),
    }
    heading("Every command", "command", "usual input", "a tenth of it", "usual", "ten times it")
    for name, (usual, measure) in commands.items():
        row(f"`{name}`", usual, *[measure(size) for size in (0.1, 1, 10)])
    for name in ("list", "schema"):
        row(f"`{name}`", "", "", bench.kumosim(name), "")
