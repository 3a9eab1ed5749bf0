import subprocess

from support import ROOT, CliTest


class Install(CliTest):
    def call(self, *command):
        done = subprocess.run(list(map(str, command)), cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_package_runs_shipped_scenarios_and_python_policies_anywhere(self):
        self.call("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", "package")
        package = next(self.dir.glob("package/*.deb"))
        self.assertIn("libsimgrid", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "root")
        self.assertIn("500: ", self.call("root/usr/bin/kumosim", "run", "three-tier"))
        self.assertIn("500: ", self.call("root/usr/bin/kumosim", "run", "--allow-commands",
                                         "root/usr/share/doc/kumosim/examples/python/scenario.yaml"))

    def test_a_project_outside_the_tree_adds_a_policy(self):
        self.call("cmake", "--install", ROOT / "build", "--prefix", "prefix")
        self.assertIn("three-tier", self.call("prefix/bin/kumosim", "list"))
        self.call("cmake", "-S", ROOT / "examples/cpp-policy", "-B", "mine", "-G", "Ninja",
                  f"-DCMAKE_PREFIX_PATH={self.dir}/prefix")
        self.call("cmake", "--build", "mine")
        self.call("mine/my-kumosim", "run", "three-tier", "--set", "policies.placement=cheapest", "--set",
                  "workload.requests={application: nas-ft, minimize: response_time}", "--out", "out")
        self.assertEqual(self.summary("out")["mean_initial_price_per_month"], 7010)
