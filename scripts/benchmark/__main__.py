"""Times kumosim beside its peers and against its budgets, and prints the tables of docs/performance.md."""
import argparse
import tempfile
from pathlib import Path

from against_peers import optimisation, simulation
from against_simgrid import network
from breadth import breadth
from budgets import routing, scale
from clusters import clusters
from measure import ROOT, Bench

# A process is charged the peak memory of this one, so the part that raises that comes last.
PARTS = {part.__name__: part for part in (simulation, network, optimisation, scale, routing, breadth, clusters)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
parser.add_argument("--program", type=Path, default=ROOT / "build/kumosim")
parser.add_argument("--repeats", type=int, default=3)
arguments = parser.parse_args()
if not set(arguments.parts) <= set(PARTS):
    parser.error(f"the parts are {', '.join(PARTS)}")
with tempfile.TemporaryDirectory() as folder:
    for name in arguments.parts or PARTS:
        PARTS[name](Bench(arguments.program.resolve(), Path(folder), arguments.repeats))
