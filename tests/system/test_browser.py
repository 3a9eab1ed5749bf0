import os
import subprocess

from support import CliTest
from test_pictures import hostile_scenario

PROBE = """<iframe src="report.html" onload="const page = this.contentDocument; document.title = [
page.images.length, [...page.images].filter(image => image.naturalWidth > 0).length, page.scripts.length,
page.querySelector('h1').textContent.includes('<' + 'script>')].join()"></iframe>"""


class Browser(CliTest):
    def test_the_report_alone_shows_every_picture_and_runs_nothing(self):
        self.kumosim("run", self.write("s.yaml", hostile_scenario()), "--out", "out")
        self.write("alone/report.html", (self.dir / "out/report.html").read_bytes())
        command = ["chromium", "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
                   "--disable-component-update", "--disable-sync", "--disable-quic", "--allow-file-access-from-files",
                   f"--user-data-dir={self.dir}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else []),
                   "--dump-dom", (self.dir / self.write("alone/probe.html", PROBE)).as_uri()]
        page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        self.assertIn("<title>4,4,0,true</title>", page)
