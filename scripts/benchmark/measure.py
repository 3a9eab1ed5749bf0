"""Times whole processes."""
import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.wall_s * 1000:.0f} ms" if self.wall_s < 1 else f"{self.wall_s:.1f} s"


@dataclass
class Bench:
    program: Path
    folder: Path
    repeats: int

    def once(self, *command: object) -> Cost:
        started = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"{command} failed:\n{output}")
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, output)

    def measure(self, *command: object) -> Cost:
        """The median of several runs, unless one takes over 3 s."""
        costs = [self.once(*command)]
        while len(costs) < self.repeats and costs[0].wall_s < 3:
            costs.append(self.once(*command))
        middle = statistics.median_low(cost.wall_s for cost in costs)
        return next(cost for cost in costs if cost.wall_s == middle)

    def kumosim(self, *arguments: object) -> Cost:
        return self.measure(self.program, *arguments)

    def run(self, scenario: object, *changes: str) -> Cost:
        options = [f"--set={change}" for change in changes]
        return self.kumosim("run", scenario, *options, "--allow-commands", "--out=run")

    def sweep(self, *arguments: object) -> Cost:
        """Into a new folder, since a sweep repeats nothing that it has done."""
        return self.once(self.program, "sweep", *arguments, "--out", f"sweep-{time.time_ns()}")

    def summary(self, folder: str = "run") -> dict[str, float]:
        values: dict[str, float] = json.loads((self.folder / folder / "summary.json").read_text())
        return values


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
