import decimal
import json
import re
import subprocess

from support import ROOT, CliTest, snapshot


class Run(CliTest):
    def test_cases_give_the_answers_of_an_independent_solver(self):
        cases = sorted((ROOT / "tests/cases/placement").glob("*.expected.json"))
        self.assertEqual(len(cases), 5)
        for expected in cases:
            self.kumosim("run", str(expected).replace(".expected.json", ".yaml"), "--out", "out")
            for key, value in json.loads(expected.read_text()).items():
                self.assertAlmostEqual(self.summary("out")[key], value, delta=1e-4, msg=f"{expected.name} {key}")
            self.assertEqual([(r["status"], r["gap"]) for r in self.table("out/rounds.csv")], [("optimal", "0")])

    def test_a_round_written_as_lp_has_the_same_optimum(self):
        self.kumosim("run", ROOT / "tests/cases/placement/paper-100.yaml", "--set", "output.lp=true", "--out", "out")
        subprocess.run(["glpsol", "--lp", "out/round-1.lp", "-o", "solution"], cwd=self.dir, capture_output=True)
        optimum = float(re.search(r"obj = (\S+)", (self.dir / "solution").read_text())[1])
        self.assertAlmostEqual(optimum, -0.686949, delta=1e-5)

    def test_every_shipped_file_is_valid_and_every_scenario_runs(self):
        for path in [p for kind in ("platforms", "workloads", "scenarios") for p in (ROOT / kind).rglob("*.yaml")]:
            if path.stem != "three-tier-x2000":
                self.assertNotIn("warning", self.kumosim("validate", path), path)
        listed = self.kumosim("list")
        for path in (ROOT / "scenarios").glob("*.yaml"):
            self.assertIn(path.stem, listed)
            shorter = ["--set", "workload.invocations.count=50"] if path.stem == "catapult-34-pods" else []
            self.kumosim("run", path.stem, *shorter)
            summary = self.summary(f"results/{path.stem}")
            self.assertGreater(summary["placed"], 0)
            self.assertEqual(summary["placed"] + summary["rejected"], summary["requests"])
            self.assertEqual(summary["completed_invocations"] + summary["failed_invocations"], summary["invocations"])

    def test_one_seed_gives_the_same_bytes_and_the_resolved_scenario_repeats_them(self):
        for name in (ROOT / "tests/cases/placement/mixed-a.yaml", "catapult-failures", "fic-lenet"):
            self.kumosim("run", name, "--seed", 7, "--set", "output={invocations: true}", "--out", "a")
            self.kumosim("run", "a/scenario.yaml", "--out", "b")
            self.assertEqual(snapshot(self.dir / "a"), snapshot(self.dir / "b"))
        self.kumosim("run", "three-tier", "--out", "a")
        self.kumosim("run", "three-tier", "--seed", 2, "--out", "b")
        self.assertNotEqual(self.summary("a"), self.summary("b"))

    def test_empty_and_wholly_rejected_workloads_are_valid_runs(self):
        for change in ("workload.requests.count=0", "workload.requests={application: nas-ft, max_price: 1/month}"):
            self.kumosim("run", "three-tier", "--set", change, "--report", "--out", "out")
            self.assertEqual(self.summary("out")["placed"], 0)
            self.assertIsNone(self.summary("out")["mean_response_time_s"])
            for table in (self.dir / "out").glob("*.csv"):
                self.assertNotRegex(table.read_text().lower(), r"\b(nan|inf)\b")

    def test_sampling_changes_no_total(self):
        self.kumosim("run", "terasort-1gbe", "--out", "never")
        for every in (1, 7, 60):
            self.kumosim("run", "terasort-1gbe", "--set", f"output.sample_every={every} s", "--out", "out")
            self.assertEqual(self.summary("out"), self.summary("never"))
            rows = [r for r in self.table("out/timeseries.csv") if r["kind"] == "cpu"]
            times = [0] + [float(r["time_s"]) for r in rows]
            busy = sum(float(r["utilisation"]) * (b - a) for r, a, b in zip(rows, times, times[1:]))
            self.assertAlmostEqual(busy, 14.0, places=5)

    def test_the_timeline_is_a_chrome_trace(self):
        self.kumosim("run", "terasort-1gbe", "--set", "output.tasks=true", "--out", "out")
        events = json.loads((self.dir / "out/trace.json").read_text())["traceEvents"]
        self.assertEqual([(e["name"], e["dur"]) for e in events if e["ph"] == "X"],
                         [("map", 7e6)] * 2 + [("sort", 7e6)] * 2)

    def test_slices_of_one_track_never_overlap(self):
        self.kumosim("run", "starter", "--set", "workload.applications.detector.tasks.detect.time={exponential: 2 s}",
                     "--set", "workload.applications.detector.flows=null", "--set", "output.tasks=true", "-o", "out")
        events = json.loads((self.dir / "out/trace.json").read_text(), parse_float=decimal.Decimal)["traceEvents"]
        slices = sorted((e["pid"], e["tid"], e["ts"], e["ts"] + e["dur"]) for e in events if e["ph"] == "X")
        gaps = [b[2] - a[3] for a, b in zip(slices, slices[1:]) if a[:2] == b[:2]]
        self.assertEqual(min(gaps), 0)
        self.assertGreater(gaps.count(0), 1000)

    def test_init_writes_a_scenario_once(self):
        self.kumosim("init", "study")
        self.assertIn("24: ", self.kumosim("run", "study/scenario.yaml"))
        self.kumosim("init", "study", status=2)

    def test_bad_usage_and_input_have_status_2(self):
        self.assertIn('did you mean "three-tier"', self.kumosim("run", "three-teir", status=2))
        self.assertIn('did you mean "sweep"', self.kumosim("swep", status=2))
        self.kumosim("run", "starter", "--seed", "-1", status=2)
        self.kumosim("run", "starter", "--set", "nonsense", status=2)
        self.kumosim("validate", self.write("empty.yaml", ""), status=2)

    def test_validate_warns_of_limits_that_no_site_can_meet(self):
        said = self.kumosim("validate", "starter", "--set", "workload.requests.limits=[{max_response_time: 1 ms}]")
        self.assertIn('24 of the requests for "detector" cannot run even on an empty platform', said)
