import json

import jsonschema
import yaml
from support import ROOT, CliTest


class Schema(CliTest):
    def test_it_accepts_every_shipped_file_and_finds_a_misspelt_key(self):
        validator = jsonschema.Draft7Validator(json.loads(self.kumosim("schema")))
        for path in [p for kind in ("platforms", "workloads", "scenarios") for p in (ROOT / kind).rglob("*.yaml")]:
            self.assertTrue(validator.is_valid(yaml.safe_load(path.read_text())), path)
        misspelt = (ROOT / "scenarios/starter.yaml").read_text().replace("latency:", "latncy:")
        self.assertFalse(validator.is_valid(yaml.safe_load(misspelt)))
