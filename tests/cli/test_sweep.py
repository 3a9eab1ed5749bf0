import math
import resource
import signal
import statistics
import subprocess
import time

from support import KUMOSIM, CliTest, snapshot

WINDOW = "policies.reconfiguration.window"
SWEEP = ["sweep", "three-tier", "--set", "workload.invocations=null", "--vary", f"{WINDOW}=100,400", "--seeds"]


class Sweep(CliTest):
    def journal(self, folder):
        return [line for path in (self.dir / folder).glob("journal/*") for line in path.read_text().splitlines()]

    def start_long_sweep(self):
        process = subprocess.Popen([KUMOSIM, *SWEEP, "60", "-q", "--jobs", "1", "--out", "out"], cwd=self.dir)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        while len(self.journal("out")) < 3:
            self.assertIsNone(process.poll())
            time.sleep(0.002)
        return process

    def test_means_intervals_and_paired_differences(self):
        self.kumosim(*SWEEP, 5, "--baseline", f"{WINDOW}=100", "--out", "out")
        runs = self.table("out/runs.csv")
        small, large = ([float(r["moved"]) for r in runs if r[WINDOW] == w] for w in ("100", "400"))
        for row, values in ((self.table("out/means.csv")[1], large),
                            (self.table("out/differences.csv")[0], [b - a for a, b in zip(small, large)])):
            self.assertAlmostEqual(float(row["moved"]), statistics.mean(values))
            self.assertAlmostEqual(float(row["moved_ci95"]), 2.776445 * statistics.stdev(values) / 5**0.5, places=4)
        self.kumosim("run", "three-tier", "--set", "workload.invocations=null", "--seed", 5, "--out", "one")
        self.assertEqual({k: float(v) if v else None for k, v in runs[-1].items() if k not in (WINDOW, "seed")},
                         self.summary("one"))

    def test_100_seeds_agree_with_an_independent_exact_solution(self):
        self.kumosim("sweep", "figures/01-placement", "--out", "out")
        expected = [(17.2, 4.0, 1.968), (12.4, 3.3, 1.958), (36.7, 4.9, 1.968), (26.1, 4.5, 1.958),
                    (78.8, 7.7, 1.968), (55.2, 6.2, 1.958)]
        for row, (moved, deviation, score) in zip(self.table("out/means.csv"), expected, strict=True):
            self.assertAlmostEqual(float(row["moved"]), moved, delta=3 * deviation * math.sqrt(2 / 100))
            self.assertAlmostEqual(float(row["mean_moved_score"]), score, delta=0.002)
            self.assertAlmostEqual(float(row["rejected"]), 58.5, delta=3 * 6.2 * math.sqrt(2 / 100))

    def test_grids_ranges_and_paired_lists(self):
        self.kumosim("sweep", "terasort-block", "--vary", "workload.applications.block.flows.0.size=1 MB..3 MB",
                     "--together", "title=a,b", "--together", "policies.queue=fcfs,{name: easy, depth: 2}", "-o", "o")
        self.assertEqual([list(r.values())[:3] for r in self.table("o/runs.csv")],
                         [[f"{n} MB", *pair] for n in (1, 2, 3)
                          for pair in (("a", "fcfs"), ("b", "{name: easy, depth: 2}"))])

    def test_every_point_is_checked_before_any_runs(self):
        said = self.kumosim("sweep", "starter", "--vary", "policies.placement=nearest,nerest", "-o", "out", status=2)
        self.assertIn('did you mean "nearest"', said)
        self.assertFalse((self.dir / "out").exists())
        self.assertIn("limit of 1000000 runs", self.kumosim(*SWEEP, 999999, "--out", "out", status=2))

    def test_an_interrupted_sweep_carries_on_to_the_same_bytes(self):
        self.kumosim(*SWEEP, 60, "--jobs", 3, "--out", "whole")
        process = self.start_long_sweep()
        process.send_signal(signal.SIGSTOP)
        self.assertIn("another sweep", self.kumosim(*SWEEP, 60, "--out", "out", status=2))
        process.kill()
        process.wait()
        self.assertLess(len(self.journal("out")), 120)
        self.kumosim(*SWEEP, 60, "--out", "out")
        self.assertEqual(len(self.journal("out")), 120)
        self.assertEqual(snapshot(self.dir / "out"), snapshot(self.dir / "whole"))

    def test_a_full_disk_loses_no_finished_run(self):
        self.kumosim(*SWEEP, 10, "--out", "whole")
        self.kumosim(*SWEEP, 10, "--out", "out", status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
        finished = len(self.journal("out")) - 1
        self.assertGreater(finished, 2)
        self.assertIn(f"{finished} of them done before", self.kumosim(*SWEEP, 10, "--out", "out"))
        self.assertEqual(snapshot(self.dir / "out"), snapshot(self.dir / "whole"))

    def test_changed_inputs_are_never_mixed_with_old_results(self):
        self.write("s.yaml", "extends: starter\nworkload: {requests: [{file: r.csv}]}\n")
        for rows in (1, 2):
            self.write("r.csv", "arrival_s,source\n" + "0,edge-0\n" * rows)
            self.kumosim("sweep", "s.yaml", "--out", "out")
            self.assertEqual([r["requests"] for r in self.table("out/runs.csv")], [str(rows)])

    def test_runs_that_crash_or_take_too_long_are_reported_and_the_rest_go_on(self):
        policies = "optimal,{command: [sh, -c, kill -9 $PPID]},{command: [sleep, '60'], timeout: 60 s}"
        self.kumosim("sweep", "terasort-block", "--vary", f"policies.placement={policies}", "--timeout", "2 s",
                     "--allow-commands", "--out", "out", status=1)
        self.assertEqual(len(self.table("out/runs.csv")), 1)
        self.assertEqual([r["cause"] for r in self.table("out/failed_runs.csv")],
                         ["was killed by a signal (Killed)", "passed its time limit of 2 s"])

    def test_an_edited_plot_script_is_kept(self):
        self.kumosim("sweep", "figures/04-terasort-ethernet", "--out", "out")
        self.write("out/plots/fig3.gp", "restyled")
        self.kumosim("sweep", "figures/04-terasort-ethernet", "--out", "out")
        self.assertEqual((self.dir / "out/plots/fig3.edited.gp").read_text(), "restyled")

    def test_seeds_are_added_until_the_interval_is_narrow(self):
        self.kumosim(*SWEEP, 2, "--precision", "moved=10%", "--out", "out")
        for row in self.table("out/means.csv"):
            self.assertGreater(int(row["seeds"]), 5)
            self.assertLessEqual(float(row["moved_ci95"]), 0.1 * float(row["moved"]))
