"""A sweep never mixes two versions of an input, and never reuses a run of another version."""
import json
import sys

from support import CliTest

# Takes the tier that a module of the user's names, and edits a file once the run is over.
POLICY = """import os, pathlib, sys
from kumosim import serve
from parts import choice
TIER = choice.TIER
assert pathlib.Path(__file__).with_name("parts").is_dir()
serve(lambda request, candidates: min(candidates, key=lambda candidate: candidate["tier"] != TIER))
if os.path.exists("edit"):
    name, old, new = pathlib.Path("edit").read_text().split("|")
    pathlib.Path(name).write_text(pathlib.Path(name).read_text().replace(old, new))
"""
PLATFORM = """sites:
  cloud: {nodes: {n: {count: 9, devices: {kind: gpu, price: 1/month}}}}
  edge: {uplink: {to: cloud}, nodes: {n: {count: 9, devices: {kind: gpu, price: 2/month}}}}
"""


class Snapshots(CliTest):
    def setUp(self):
        super().setUp()
        self.write("policy.py", POLICY)
        self.write("parts/choice.py", 'TIER = "cloud"\n')
        self.write("requests.csv", "arrival_s\n0\n")
        self.write("platform.yaml", PLATFORM)
        self.use_command(sys.executable, "policy.py")

    def use_command(self, *words):
        self.write("s.yaml", json.dumps({
            "platform": "platform.yaml", "policies": {"placement": {"command": words}},
            "workload": {"applications": {"a": {"tasks": {"t": {"device": "gpu"}}}},
                         "requests": {"file": "requests.csv"}}}))

    def sweep(self, status=0):
        return self.kumosim("sweep", "s.yaml", "--vary", "platform=platform.yaml", "--seeds", 3, "--jobs", 1,
                            "--allow-commands", "--out", "out", status=status)

    def results(self):
        return [(row["requests"], row["mean_final_price_per_month"]) for row in self.table("out/runs.csv")]

    def check_edit_during_sweep(self, edit, afterwards):
        self.write("edit", edit)
        self.sweep()
        self.assertEqual(self.results(), [("1", "1")] * 3)
        (self.dir / "edit").unlink()
        self.assertIn("0 of them done before", self.sweep())
        self.assertEqual(self.results(), [afterwards] * 3)
        self.assertIn("3 of them done before", self.sweep())
        self.assertEqual(sorted(path.name for path in (self.dir / "out").iterdir() if path.is_dir()), ["journal"])

    def test_a_table(self):
        self.check_edit_during_sweep("requests.csv|s\n0|s\n1\n2", ("2", "1"))

    def test_a_file_that_a_varied_value_names(self):
        self.check_edit_during_sweep("platform.yaml|1/month|5/month", ("1", "5"))

    def test_the_script(self):
        self.check_edit_during_sweep('policy.py|TIER = choice.TIER|TIER = "edge"', ("1", "2"))

    def test_a_module_that_it_imports(self):
        self.check_edit_during_sweep("parts/choice.py|cloud|edge", ("1", "2"))

    def test_a_module_that_is_run(self):
        self.use_command(sys.executable, "-m", "policy")
        self.check_edit_during_sweep('policy.py|TIER = choice.TIER|TIER = "edge"', ("1", "2"))

    def test_runs_of_an_earlier_version_are_found_again(self):
        for tier, done_before in (("cloud", 0), ("edge", 0), ("cloud", 3)):
            self.write("parts/choice.py", f'TIER = "{tier}"\n')
            self.assertIn(f"{done_before} of them done before", self.sweep())
        self.assertEqual(self.results(), [("1", "1")] * 3)

    def test_another_program_that_changes_fails_its_runs(self):
        self.write("policy.sh", """read hello; read question; echo '{"place": 0}'; cat; echo >> policy.sh\n""")
        self.use_command("sh", "policy.sh")
        self.assertIn("policy.sh has changed since the sweep began", self.sweep(status=1))
        self.assertEqual(self.results(), [])

    def test_a_python_policy_may_write_a_file_that_it_is_given(self):
        self.write("log.txt", "old")
        self.write("edit", "log.txt|old|new")
        self.use_command(sys.executable, "policy.py", "log.txt")
        self.sweep()
        self.assertEqual(len(self.results()), 3)
