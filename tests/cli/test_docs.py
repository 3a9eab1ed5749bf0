import re
import shlex

from support import ROOT, CliTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LAYERS = ["core", "model", "optimize", "policy", "analysis", "engine", "results", "audit", "input", "study", "cli"]
ONLY_USERS = {"simgrid/": "engine/resources/simgrid/", "glpk.h": "optimize/mip.cpp",
              "yaml-cpp/": "input/yaml/document.cpp"}


class Docs(CliTest):
    def test_every_example_works(self):
        """An example file starts with its name as a comment. Building, installing and Slurm are in tests/system."""
        (self.dir / "examples").symlink_to(ROOT / "examples")
        commands = 0
        for page in PAGES:
            for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
                if language == "xml":
                    self.write(*re.fullmatch(r"<!-- (\S+) -->\n(.*)", text, re.S).groups())
                if language in ("yaml", "csv", "python", "text"):
                    name, rest = re.fullmatch(r"# (\S+)\n(.*)", text, re.S).groups()
                    self.write(name, rest)
                    if language == "yaml":
                        self.kumosim("validate", name)
                for line in text.splitlines() if language == "sh" else []:
                    words = shlex.split(line, comments=True)
                    if words[0].endswith("kumosim") and words[0] != "my-build/my-kumosim" and "--slurm" not in words:
                        self.kumosim(*words[1:])
                        commands += 1
        self.assertGreater(commands, 20)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings])

    def test_the_reference_and_the_list_of_results_are_current(self):
        self.assertEqual(self.kumosim("schema", "--markdown"), (ROOT / "docs/reference.md").read_text())
        self.kumosim("run", "starter", "--out", "out")
        described = (ROOT / "docs/results.md").read_text()
        self.assertEqual([key for key in self.summary("out") if f"`{key}`" not in described], [])

    def test_the_layers_point_one_way(self):
        for path in (ROOT / "simulator").rglob("*.?pp"):
            name = path.relative_to(ROOT / "simulator")
            for layer in re.findall(r'#include "(\w+)/', path.read_text()):
                self.assertLessEqual(LAYERS.index(layer), LAYERS.index(name.parts[0]), name)
            for library, user in ONLY_USERS.items():
                self.assertTrue(f"#include <{library}" not in path.read_text() or str(name).startswith(user), name)
