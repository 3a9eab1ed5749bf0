import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KUMOSIM = os.environ.get("KUMOSIM", str(ROOT / "build/kumosim"))
os.environ["KUMOSIM_AUDIT"] = "1"


def snapshot(folder, without=("timing.json",)):
    """The bytes of every table in a folder."""
    return {p.name: p.read_bytes() for p in Path(folder).iterdir() if p.is_file() and p.name not in without}


class CliTest(unittest.TestCase):
    """Each test runs the program in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def kumosim(self, *arguments, status=0, **options):
        done = subprocess.run([KUMOSIM, *map(str, arguments)], cwd=self.dir, capture_output=True, text=True,
                              errors="replace", timeout=900, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def write(self, name, text):
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        (self.dir / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def summary(self, folder):
        return json.loads((self.dir / folder / "summary.json").read_text(), parse_constant=self.fail)

    def table(self, path):
        with open(self.dir / path, newline="") as file:
            return list(csv.DictReader(file))
