import getpass
import os
import socket
import subprocess
import time

from support import CliTest, snapshot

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

    def test_a_job_array_gives_the_bytes_of_a_local_sweep(self):
        folder = "out 'of' %j $(slurm)"
        self.kumosim(*SWEEP, "--out", "local")
        self.assertIn("10 runs to Slurm as 3 tasks", self.kumosim(*SWEEP, "--slurm", "--out", folder, env=self.env))
        self.assertEqual(snapshot(self.dir / folder), snapshot(self.dir / "local"))
        self.assertIn("10 of them done before", self.kumosim(*SWEEP, "--slurm", "--out", folder, env=self.env))
