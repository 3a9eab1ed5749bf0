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

    def test_it_agrees_with_the_program(self):
        validator = jsonschema.Draft7Validator(json.loads(self.kumosim("schema")))
        for text, is_valid in (("policies: {placement: Best_Fit}", True), ("Policies: {queue: {name: EASY}}", True),
                               ("workload: {requests: {max-price: 5/month, count: '1,000'}}", True),
                               ("slow: &slow 90 s\nsimulation: {duration: *slow}", True),
                               ("link: &l {latency: 0}\nplatform: {sites: {edge: {uplink: *l}}}", True),
                               ("workload: {requests: {max_price: .inf, lifetime: Until done}}", True),
                               ("output: {tasks: 'yes'}", True), ("output: {tasks: perhaps}", False),
                               ("workload: {requests: {count: lots}}", False), ("seed: -1", False),
                               ("workload: {requests: {count: 1.5}}", False), ("simulation: {duration: 90}", False),
                               ("simulation: {duration: long}", False), ("polices: {}", False),
                               ("policies: {placement: worst}", False), ("simulation: {x-note: 1}", False)):
            self.kumosim("validate", self.write("s.yaml", f"extends: starter\n{text}\n"), status=0 if is_valid else 2)
            self.assertEqual(validator.is_valid(yaml.safe_load(text)), is_valid, text)
