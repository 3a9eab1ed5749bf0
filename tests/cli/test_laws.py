"""The laws of docs/model.md, on cases worked out by hand and on random scenarios. Every run is audited."""
import collections
import json
import math
import os
import re

import variations
from random_scenarios import draw_scenario
from support import ROOT, CliTest

SCENARIOS = int(os.environ.get("KUMOSIM_SCENARIOS", 300))
# Each of these must happen in some scenario, or the generator has stopped reaching it.
FEATURES = ["rejected", "still_waiting", "departed", "lost", "moved", "migrations", "moves_called_off", "retries",
            "fallbacks", "unfinished_invocations", "failed_hardware", "failed_unavailable", "failed_no_bandwidth",
            "failed_out_of_memory", "failed_queue_full", "failed_deployment_ended", "slot_use", "requeued", "preempted",
            "killed", "lost_work_s"]


class Cases(CliTest):
    def test_each_gives_the_answer_that_its_comment_derives(self):
        """An expected value is a number, or [low, high] with null for an open end."""
        cases = [path for path in sorted((ROOT / "tests/cases").glob("*/*.expected.json"))
                 if path.parent.name != "placement"]
        self.assertGreater(len(cases), 50)
        for path in cases:
            with self.subTest(path.name):
                self.kumosim("run", str(path).replace(".expected.json", ".yaml"), "--out", "out")
                expected = json.loads(path.read_text())
                tolerance = expected.pop("tolerance", 1e-4)
                for key, value in expected.items():
                    self.check(key, self.summary("out")[key], value, tolerance)

    def check(self, key, got, expected, tolerance):
        if expected is None:
            self.assertIsNone(got, key)
        elif isinstance(expected, list):
            self.assertGreaterEqual(got, -math.inf if expected[0] is None else expected[0], key)
            self.assertLessEqual(got, math.inf if expected[1] is None else expected[1], key)
        else:
            self.assertAlmostEqual(got, expected, delta=tolerance * abs(expected) + 1e-9, msg=key)


class Comparison(CliTest):
    def check_same(self, got, expected):
        def agree(key):
            if got[key] is None or expected[key] is None:
                return got[key] is expected[key]
            # Percentiles are binned, and reserved bandwidth is counted in whole bits.
            tolerance = 1e-2 if re.match(r"p\d\d_", key) else 1e-4
            return math.isclose(got[key], expected[key], rel_tol=tolerance, abs_tol=1e-9)
        self.assertEqual({key: (got[key], expected[key]) for key in expected if not agree(key)}, {})


class ShippedScenarios(Comparison):
    SHORTER = {"catapult-34-pods": ["workload.invocations.count=50"], "catapult-failures": ["simulation.duration=15 s"],
               "continuum": ["simulation={duration: 1 d}"], "three-tier-month": ["simulation={duration: 5 d}"],
               "training": ["workload.applications.training.repeat=3"], "fic-queue": ["workload.requests.count=300"],
               "terasort-256": ["platform.sites.lab.nodes.server.count=24"]}

    def test_simgrid_alone_gives_the_same_answers(self):
        paths = [*(ROOT / "scenarios").glob("*.yaml"), *(ROOT / "scenarios/bench").glob("*.yaml")]
        for path in sorted(path for path in paths if not path.stem.endswith(("-x100", "-x2000"))):
            shorter = ["simulation.duration=20 s"] if path.stem.startswith("edge-") else self.SHORTER.get(path.stem, [])
            command = ["run", path, *(f"--set={change}" for change in shorter), "--set=output={}"]
            with self.subTest(path.stem):
                self.kumosim(*command, "--out", "short")
                self.kumosim(*command, "--out", "long", "--set", "simulation.shortcuts=false")
                self.check_same(self.summary("long"), self.summary("short"))
                counts = json.loads((self.dir / "long/timing.json").read_text())
                self.assertEqual(counts["tasks_run_by_simgrid"] > 0, self.summary("long")["invocations"] > 0)


class RandomScenarios(Comparison):
    def summary_of(self, scenario, **options):
        console = self.kumosim("run", self.write("random.yaml", json.dumps(scenario)), "--out", "out", **options)
        self.assertNotRegex(console, r"\b(nan|inf)\b")
        return self.summary("out")

    def test_they_pass_the_audit(self):
        seen = collections.Counter()
        for seed in range(SCENARIOS):
            with self.subTest(seed=seed):
                seen.update(key for key, value in self.summary_of(draw_scenario(seed)).items() if value)
        self.assertEqual([feature for feature in FEATURES if seen[feature] == 0], [])

    def test_names_order_pace_shortcuts_outputs_and_the_audit_change_nothing(self):
        unaudited = {key: value for key, value in os.environ.items() if key != "KUMOSIM_AUDIT"}
        for seed in range(SCENARIOS // 5):
            scenario = draw_scenario(seed)
            expected = self.summary_of(scenario)
            is_all_there = "simgrid" not in scenario["platform"]  # a file's names and rates are not varied
            for vary in [variations.without_shortcuts, variations.with_outputs] + [variations.renamed] * is_all_there:
                with self.subTest(vary.__name__, seed=seed):
                    self.check_same(self.summary_of(vary(scenario)), expected)
            with self.subTest("unaudited", seed=seed):
                self.assertEqual(self.summary_of(scenario, env=unaudited), expected)
            # TCP weighs a route without latency as one of a second, at any pace.
            if is_all_there and "network" not in scenario["simulation"]:
                with self.subTest("slowed", seed=seed):
                    factor = 1 / 7.3  # so that times which coincide no longer do so to the last bit
                    got = self.summary_of(variations.slowed(scenario, factor))
                    self.check_same(got, variations.slowed_summary(expected, factor))
            # Of arrangements with equally few moves, make-room takes any.
            if seed % 2 == 1 and scenario["policies"]["placement"] != "make-room":
                with self.subTest("reordered", seed=seed):
                    self.check_same(self.summary_of(variations.reordered(scenario)), expected)
