"""What kumosim does to a folder that has files in it."""
import os
import resource
import shutil
import signal
import subprocess
import time

from support import KUMOSIM, ROOT, CliTest, snapshot

LONG_RUN = ["run", "bench/edge-requests", "--set", "simulation.duration=1 year", "--set", "output.invocations=true"]


class Folders(CliTest):
    def state_of(self, *names):
        """All that a move, a copy or a touch would change."""
        states = [os.lstat(self.dir / name) for name in names]
        return [(state.st_ino, state.st_mode, state.st_mtime_ns, state.st_ctime_ns) for state in states]

    def start(self, *arguments):
        """Returns once the program has begun to write."""
        process = subprocess.Popen([KUMOSIM, *arguments], cwd=self.dir, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        while not any(self.dir.glob("**/.*partial*/new/*.csv")):
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        return process

    def test_only_our_own_folders_are_replaced_and_nothing_is_lost(self):
        self.write("mine/summary.json", "mine")
        self.assertIn("not a folder of kumosim results", self.kumosim("run", "starter", "--out", "mine", status=2))
        self.assertEqual(snapshot(self.dir / "mine"), {"summary.json": b"mine"})
        self.kumosim("run", "starter", "--set", "output.invocations=true", "--out", "out")
        self.write("out/notes/today.txt", "notes")
        self.kumosim("run", "starter", "--out", "out")
        self.assertEqual((self.dir / "out/notes/today.txt").read_text(), "notes")
        self.assertFalse((self.dir / "out/invocations.csv").exists())

    def test_results_do_not_replace_an_imported_scenario(self):
        self.kumosim("import", "times", self.write("t.csv", "time\n1\n"), "--out", "out")
        self.kumosim("run", "out/scenario.yaml", "--out", "out", status=2)
        self.assertTrue((self.dir / "out/times.csv").exists())
        self.write("out/times.csv", "edited")
        self.assertIn("has been edited", self.kumosim("import", "times", "t.csv", "--out", "out", status=2))

    def test_a_full_disk_leaves_the_old_results_whole(self):
        self.kumosim("run", "starter", "--out", "out")
        before = snapshot(self.dir / "out")
        said = self.kumosim("run", "three-tier", "--out", "out", status=1,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)))
        self.assertIn("cannot write", said)
        self.assertEqual(snapshot(self.dir / "out"), before)
        self.assertEqual([p.name for p in self.dir.iterdir()], ["out"])

    def test_no_command_touches_the_users_files(self):
        commands = (["run", "starter", "--report"], ["sweep", "starter", "--report"], ["show", "starter"],
                    ["route", "transpose", "--topology", "mesh:4x4", "--tables"],
                    ["import", "gml", ROOT / "examples/network/backbone.gml"])
        for number, command in enumerate(commands):
            out = f"out{number}"
            self.kumosim(*command, "--out", out)
            (self.dir / out / ".git/refs").mkdir(parents=True)
            (self.dir / self.write(f"{out}/plots/mine.sh", "mine")).chmod(0o500)
            (self.dir / out / "link").symlink_to("nowhere")
            own = [f"{out}/{name}" for name in (".git", ".git/refs", "plots/mine.sh", "link")]
            before, folder = self.state_of(*own), (self.dir / out).stat().st_ino
            with open(self.dir / out / "log.txt", "w") as log:
                subprocess.run([KUMOSIM, *command, "--out", out], cwd=self.dir, stdout=log, check=True)
            self.assertEqual(self.state_of(*own), before)
            self.assertEqual((self.dir / out).stat().st_ino, folder)
            self.assertIn(out, (self.dir / out / "log.txt").read_text())

    def test_a_clash_is_reported_before_the_run(self):
        self.kumosim("run", "starter", "--out", "out")
        before = snapshot(self.dir / "out", without=())
        for name, change in (("invocations.csv", "invocations=true"), ("report.html", "report=true"),
                             ("round-7.lp", "lp=true"), ("plots/times.svg", "plots.times.type=cdf")):
            self.write(f"out/{name}", "mine")
            said = self.kumosim(*LONG_RUN, "--set", f"output.{change}", "--out", "out", status=2)
            self.assertIn(f"would replace {name}, which kumosim did not write", said)
            self.assertEqual((self.dir / "out" / name).read_text(), "mine")
            (self.dir / "out" / name).unlink()
        self.assertEqual(snapshot(self.dir / "out", without=()), before)

    def test_every_file_that_is_written_is_known_beforehand(self):
        everything = "output={invocations: true, tasks: true, sample_every: 1 s, report: true}"
        command = ["run", "fic-lenet", "--set", everything, "--set", "failures={parts: [], at: 1 s}"]
        self.kumosim(*command, "--out", "all")
        for path in [path for path in (self.dir / "all").rglob("*") if path.is_file() and path.name != ".kumosim"]:
            shutil.rmtree(self.dir / "out", ignore_errors=True)
            self.write(f"out/{path.relative_to(self.dir / 'all')}", "mine")
            self.assertNotIn("This time", self.kumosim(*command, "--out", "out", status=2), path.name)

    def test_a_file_that_comes_in_the_way_meanwhile_costs_neither_it_nor_the_results(self):
        self.write("out/notes.txt", "")
        policy = "{command: [sh, -c, 'echo mine > out/moves.csv; read a; read b; echo \"$0\"; cat', '{\"place\": 0}']}"
        said = self.kumosim("run", "terasort-block", "--set", f"policies.placement={policy}", "--allow-commands",
                            "--out", "out", status=2)
        self.assertEqual((self.dir / "out/moves.csv").read_text(), "mine\n")
        self.assertEqual(self.summary(said.split("the results are in ")[1].strip())["placed"], 1)

    def test_an_earlier_result_that_is_an_input_stays(self):
        self.kumosim("route", "broadcast", "--topology", "mesh:2x2", "--tables", "--out", "routed")
        self.kumosim("import", "swf", ROOT / "examples/traces/jobs.swf", "--out", "jobs")
        before = snapshot(self.dir)
        for command in (["route", "broadcast", "--cabling", "routed/ports.csv", "--out", "routed"],
                        ["import", "times", "jobs/requests.csv", "--out", "jobs"]):
            self.assertIn("which is an input", self.kumosim(*command, status=2))
        self.assertEqual(snapshot(self.dir), before)

    def test_an_interrupted_run_leaves_no_parent_folders(self):
        process = self.start(*LONG_RUN, "--out", "new/deep/out")
        process.send_signal(signal.SIGTERM)
        process.wait()
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_a_sweep_replaces_no_file_of_the_users(self):
        sweep = ["sweep", "starter", "--vary", "title=a,b", "--out", "out"]
        self.kumosim(*sweep)
        for name, flags in (("report.html", ["--report"]), ("differences.csv", ["--baseline", "title=a"])):
            self.write(f"out/{name}", "mine")
            self.assertIn(name, self.kumosim(*sweep, *flags, status=2))
            self.kumosim(*sweep)
            self.assertEqual((self.dir / "out" / name).read_text(), "mine")

    def test_a_result_that_was_edited_is_kept(self):
        self.kumosim("run", "starter", "--out", "out")
        self.write("out/requests.csv", "with my notes")
        self.assertIn("requests.edited.csv", self.kumosim("run", "starter", "--out", "out"))
        self.assertEqual((self.dir / "out/requests.edited.csv").read_text(), "with my notes")

    def test_a_forged_manifest_removes_nothing_outside(self):
        self.write("precious", "mine")
        self.write("out/.kumosim", f"run\n- ../precious\n- {self.dir}/precious\n- up/precious\n")
        (self.dir / "out/up").symlink_to("..")
        self.kumosim("run", "starter", "--out", "out")
        self.assertEqual((self.dir / "precious").read_text(), "mine")

    def test_a_signal_leaves_nothing_behind(self):
        self.kumosim("run", "starter", "--out", "old")
        before = sorted(self.dir.rglob("*"))
        for out in ("new", "old"):
            for ending in (signal.SIGINT, signal.SIGTERM):
                process = self.start(*LONG_RUN, "--out", out)
                process.send_signal(ending)
                self.assertEqual(process.wait(), -ending)
                self.assertEqual(sorted(self.dir.rglob("*")), before)

    def test_what_a_kill_has_left_goes_with_the_next_run(self):
        self.kumosim("run", "starter", "--out", "out")
        before = sorted(self.dir.rglob("*"))
        process = self.start(*LONG_RUN, "--out", "out")
        self.kumosim("run", "starter", "--out", "out")
        self.assertNotEqual(sorted(self.dir.rglob("*")), before)  # the other run is still at work
        process.kill()
        process.wait()
        self.kumosim("run", "starter", "--out", "out")
        self.assertEqual(sorted(self.dir.rglob("*")), before)

    def test_folders_of_version_0_1_open(self):
        shutil.copytree(ROOT / "tests/folders-0.1", self.dir, dirs_exist_ok=True)
        shutil.copytree(self.dir / "run", self.dir / "edited")
        self.write("edited/scenario.yaml", "mine")
        self.assertIn("has been edited", self.kumosim("run", "small.yaml", "--out", "edited", status=2))
        old_summary, old_runs = self.summary("run"), self.table("sweep/runs.csv")
        self.assertNotIn("warning", self.kumosim("run", "run/scenario.yaml", "--out", "run"))
        self.assertLessEqual(old_summary.items(), self.summary("run").items())
        self.assertNotIn("warning", self.kumosim("sweep", "small-sweep.yaml", "--out", "sweep"))
        for old, new in zip(old_runs, self.table("sweep/runs.csv"), strict=True):
            self.assertLessEqual(old.items(), new.items())
        self.assertEqual([path.name for path in (self.dir / "sweep").rglob("*edited*")], [])
