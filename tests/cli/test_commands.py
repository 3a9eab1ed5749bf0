import json
import sys
import time
from pathlib import Path

from support import ROOT, CliTest, snapshot


class Commands(CliTest):
    def run_policy(self, code, status, kind="placement", timeout="10 s"):
        self.write("policy.py", code)
        policy = json.dumps({"command": [sys.executable, "policy.py"], "timeout": timeout})
        return self.kumosim("run", "three-tier", "--set", f"policies.{kind}={policy}", "--allow-commands",
                            "--out", "out", status=status)

    def test_a_rejection_takes_a_request_out_of_the_queue(self):
        self.write("picky.py", "from kumosim import serve\n"
                               "serve(lambda request, found: 'reject' if request['id'] == 1 else found[0])\n")
        scenario = {"platform": {"sites": {"s": {"nodes": {"n": {"devices": {"kind": "cpu"}}}}}},
                    "workload": {"applications": {"a": {"tasks": {"t": {"device": "cpu"}}}},
                                 "requests": {"count": 3, "every": "1 s", "run_time": "10 s"}},
                    "policies": {"placement": {"command": [sys.executable, "picky.py"]}}}
        for queue in ("fcfs", "easy", "conservative"):
            self.kumosim("run", self.write("s.yaml", json.dumps(scenario)), "--set", f"policies.queue={queue}",
                         "--allow-commands", "--out", "out")
            self.assertEqual([(row["start_s"], row["cause"]) for row in self.table("out/requests.csv")],
                             [("0", ""), ("", "policy"), ("10", "")], queue)

    def test_the_example_equals_the_built_in_policy(self):
        example = ROOT / "examples/python/scenario.yaml"
        self.assertIn("--allow-commands", self.kumosim("run", example, status=2))
        self.kumosim("run", example, "--allow-commands", "--out", "python")
        self.kumosim("run", "python/scenario.yaml", "--allow-commands", "--out", "again")
        self.kumosim("run", "three-tier", "--out", "built-in")
        differing = ("timing.json", "scenario.yaml", ".kumosim")
        tables = [snapshot(self.dir / name, differing) for name in ("python", "again", "built-in")]
        self.assertEqual(tables[0], tables[2])
        self.assertEqual(tables[1], tables[2])

    def test_a_policy_gets_the_candidate_that_it_returns_however_it_treats_the_list(self):
        code = """import random
from kumosim import serve
def pick(candidates):
    {}
    return {}
serve(lambda request, candidates: pick(candidates),
      lambda targets: [(t, pick(t["candidates"])) for t in targets[::-1] if t["candidates"]], if_room=True)
"""
        cheapest = 'min(candidates, key=lambda c: (c["price_per_month"], c["device"]))'
        for kind in ("placement", "reconfiguration"):
            tables = []
            for treatment, choice in (("pass", cheapest), ("random.shuffle(candidates)", cheapest),
                                      ("candidates.reverse()", f"dict({cheapest}, score=1)"),
                                      (f"candidates[:] = [{cheapest}]", "candidates.pop()")):
                self.run_policy(code.format(treatment, choice), 0, kind)
                tables.append(snapshot(self.dir / "out"))
            self.assertEqual([table == tables[0] for table in tables], [True] * 4)

    def test_what_a_policy_does_after_the_run_is_waited_for(self):
        code = "import subprocess, sys, time\nfrom kumosim import serve\nserve(lambda request, offers: offers[0])\n"
        self.run_policy(code + "time.sleep(1); open('model', 'w').write('saved')", 0)
        self.assertEqual((self.dir / "model").read_text(), "saved")
        self.assertIn("exited with status 3 after the run had ended", self.run_policy(code + "sys.exit(3)", 1))
        self.assertIn("its timeout is 2 s", self.run_policy(code + "time.sleep(60)", 1, timeout="2 s"))
        self.run_policy(code + "subprocess.Popen(['sleep', '999'])", 0, timeout="1 h")

    def test_no_command_starts_without_leave(self):
        self.write("s.yaml", "extends: starter\npolicies: {placement: {command: [touch, started]}}\n")
        for command, status in (("run", 2), ("sweep", 2), ("show", 2), ("validate", 0)):
            self.kumosim(command, "s.yaml", status=status)
        self.assertFalse((self.dir / "started").exists())

    def test_reconfiguration(self):
        code = """from kumosim import serve
def cheaper(targets):
    for t in [t for t in targets if t["request"]["application"] == "nas-ft"]:
        yield from [(t, c) for c in t["candidates"] if c["tier"] == "{}" and t["current"]["tier"] == "{}"][:1]
serve(reconfigure=cheaper, if_room={})
"""
        self.run_policy(code.format("cloud", "carrier", True), 0, "reconfiguration")
        moves = self.table("out/moves.csv")
        self.assertGreater(len(moves), 10)
        self.assertEqual({m["to_site"][:5] for m in moves}, {"cloud"})
        self.assertRegex(self.run_policy(code.format("user", "carrier", False), 1, "reconfiguration"),
                         r"moving request \d+ would exceed a capacity at user-")

    def test_a_bad_policy_gets_a_clear_error_that_names_the_request(self):
        for code, cause in (("import sys; sys.exit(3)", "exited with status 3"),
                            ("print('hello', flush=True); input(); input(); input()", "not a JSON object"),
                            ("print('{\"place\": 9}', flush=True); input(); input(); input()", "names no candidate")):
            self.assertRegex(self.run_policy(code, 1), f"asked about request 0, .*{cause}")
        self.assertFalse((self.dir / "out").exists())

    def test_a_policy_that_hangs_leaves_no_process_behind(self):
        code = "import subprocess; p = subprocess.Popen(['sleep', '99']); print(p.pid, file=open('pid', 'w')); p.wait()"
        self.assertIn("request 0, gave no answer within 2 s", self.run_policy(code, 1, timeout="2 s"))
        status = Path("/proc", (self.dir / "pid").read_text().strip(), "status")
        time.sleep(0.2)
        self.assertTrue(not status.exists() or "zombie" in status.read_text())
