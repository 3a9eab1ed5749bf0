import getpass
import os
import shutil
import signal
import socket
import subprocess
import time

from support import KUMOSIM, CliTest, snapshot

SWEEP = ["sweep", "starter", "--vary", "title=it's,a `x` $(y)", "--seeds", 5]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm(CliTest):
    """Runs a private one-node cluster on the loopback address."""

    def setUp(self):
        super().setUp()
        host, user = socket.gethostname().split(".")[0], getpass.getuser()
        self.write("slurm.conf", "\n".join([
            "ClusterName=test", f"SlurmctldHost={host}(127.0.0.1)", f"SlurmctldPort={free_port()}",
            f"SlurmdPort={free_port()}", "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny",
            f"SlurmUser={user}", f"SlurmdUser={user}", "AuthType=auth/none", "CredType=cred/none",
            "ProctrackType=proctrack/linuxproc", "TaskPlugin=task/none", "MpiDefault=none", "MaxArraySize=3",
            "SchedulerParameters=batch_sched_delay=0", "SlurmdParameters=config_overrides", "ReturnToService=2",
            "SelectType=select/cons_tres", "SelectTypeParameters=CR_CPU",
            f"StateSaveLocation={self.dir}/state", f"SlurmdSpoolDir={self.dir}/spool",
            f"SlurmctldPidFile={self.dir}/ctld.pid", f"SlurmdPidFile={self.dir}/d.pid",
            f"NodeName={host} NodeAddr=127.0.0.1 CPUs=3", f"PartitionName=all Nodes={host} Default=YES State=UP", ""]))
        self.env = {**os.environ, "SLURM_CONF": str(self.dir / "slurm.conf")}
        for folder, daemon in (("state", "slurmctld"), ("spool", "slurmd")):
            (self.dir / folder).mkdir()
            process = subprocess.Popen([f"/usr/sbin/{daemon}", "-D"], env=self.env, stdout=subprocess.DEVNULL,
                                       stderr=subprocess.DEVNULL)
            self.addCleanup(process.wait)
            self.addCleanup(process.terminate)
        for _ in range(60):
            if "idle" in subprocess.run(["sinfo"], env=self.env, capture_output=True, text=True).stdout:
                return
            time.sleep(0.5)
        self.fail("Slurm did not start")

    def slurm(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout

    def test_a_job_array_gives_the_bytes_of_a_local_sweep(self):
        self.kumosim(*SWEEP, "--out", "local")
        for folder, throttle in (("out 'of' %j $(slurm)", "--jobs=2"), ("back\\slash", "--sbatch=--array=%2")):
            said = self.kumosim(*SWEEP, "--slurm", throttle, "--out", folder, env=self.env)
            self.assertIn("10 runs to Slurm as 3 tasks", said)
            self.assertEqual(snapshot(self.dir / folder), snapshot(self.dir / "local"))
            self.assertIn("10 of them done before", self.kumosim(*SWEEP, "--slurm", "--out", folder, env=self.env))
        self.assertEqual(self.slurm("scontrol", "show", "jobs").count("ArrayTaskThrottle=2"), 6)

    def test_pending_jobs_are_not_submitted_twice_and_keep_their_inputs(self):
        self.write("s.yaml", "extends: starter\nworkload: {requests: [{file: r.csv}]}\n")
        one_request = "arrival_s,source\n0,edge-0\n"
        self.write("r.csv", one_request)
        command = [KUMOSIM, "sweep", "s.yaml", "--seeds", "3", "--slurm", "--sbatch=--hold", "--out", "out"]
        with subprocess.Popen(command, cwd=self.dir, env=self.env, stderr=subprocess.PIPE, text=True) as first:
            self.assertIn("submitted 3 runs", first.stderr.readline())
            first.send_signal(signal.SIGTERM)
        with subprocess.Popen(command, cwd=self.dir, env=self.env, stderr=subprocess.PIPE, text=True) as second:
            self.assertIn("waiting for the jobs that were submitted before", second.stderr.readline())
            self.write("r.csv", one_request + "1,edge-0\n")
            jobs = self.slurm("squeue", "--noheader", "--format=%F").split()
            self.slurm("scontrol", "release", *jobs)
        self.assertEqual((second.returncode, len(jobs)), (0, 1))
        self.assertEqual([row["requests"] for row in self.table("out/runs.csv")], ["1"] * 3)
        self.assertEqual(list((self.dir / "out/slurm").glob("inputs-*")), [])

    def test_a_refusal_is_an_error_unless_fewer_jobs_will_do(self):
        said = self.kumosim(*SWEEP, "--slurm", "--sbatch=--partition=none", "--out", "out", env=self.env, status=1)
        self.assertRegex(said, "error: sbatch exited .*invalid partition")
        self.assertFalse((self.dir / "out/runs.csv").exists())
        self.kumosim(*SWEEP, "--slurm", "--sbatch=--array=0-1", "--out", "out", env=self.env, status=2)
        # Such a limit needs an accounting database, so a script gives Slurm's answer in its place.
        self.write("bin/sbatch", f"""#!/bin/sh
[ "$1" = --array=0-0 ] && exec {shutil.which("sbatch")} "$@"
echo "sbatch: error: QOSMaxSubmitJobPerUserLimit"; exit 1
""")
        (self.dir / "bin/sbatch").chmod(0o755)
        limited = self.env | {"PATH": f"{self.dir}/bin:{self.env['PATH']}"}
        self.assertIn("10 runs to Slurm as 1 tasks", self.kumosim(*SWEEP, "--slurm", "--out", "out", env=limited))
        self.assertEqual(len(self.table("out/runs.csv")), 10)
