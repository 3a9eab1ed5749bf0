import html.parser
import json
import os
import xml.etree.ElementTree as xml

from support import CliTest

NAMES = ["it's \"x\"", "`touch pwned`", "<script>alert(1)<", "=1+1", "東京の解析", "50%s @a $(b) \\N &amp; '''x"]


def hostile_scenario():
    """Sites and applications with awkward names. JSON is YAML."""
    application = {"flows": [{"from": "source", "to": NAMES[0], "size": "1 MB"}], "invocations": {"count": 2},
                   "tasks": {NAMES[0]: {"device": "gpu", "needs": "10%", "time": "1 s"}}}
    return json.dumps({
        "title": " ".join(NAMES),
        "platform": {"sites": {name: {"nodes": {name: {"devices": [{"kind": "gpu"}]}}} for name in NAMES}},
        "workload": {"applications": dict.fromkeys(NAMES, application),
                     "requests": [{"application": name, "source": name} for name in NAMES]},
        "output": {"report": True, "plots": {"tasks": {"type": "gantt", "title": NAMES[1], "x_label": "'" + NAMES[1]}}},
    }, ensure_ascii=False)


def texts_in(path):
    return ["".join(e.itertext()).strip() for e in xml.parse(path).iter() if e.tag.endswith("}text")]


class Tags(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


class Pictures(CliTest):
    def test_names_stay_text_in_every_output(self):
        self.assertNotIn("warning", self.kumosim("run", self.write("s.yaml", hostile_scenario()), "--out", "out"))
        self.assertEqual([r["application"] for r in self.table("out/requests.csv")],
                         ["'=1+1" if name == "=1+1" else name for name in NAMES])
        for picture in ("placed", "response-times", "platform"):
            self.assertLessEqual(set(NAMES), set(texts_in(self.dir / f"out/plots/{picture}.svg")), picture)
        page = Tags(self.dir / "out/report.html")
        self.assertNotIn("script", page.tags)
        self.assertIn(" ".join(NAMES), page.text)
        trace = json.loads((self.dir / "out/trace.json").read_text())
        self.assertIn(NAMES[0], [event["name"] for event in trace["traceEvents"]])
        self.kumosim("sweep", "starter", "--vary", "title=" + json.dumps(NAMES, ensure_ascii=False)[1:-1], "--report",
                     "--out", "sweep")
        self.assertLessEqual(set(NAMES), set(texts_in(self.dir / "sweep/plots/makespan_s.svg")))
        self.assertNotIn("script", Tags(self.dir / "sweep/report.html").tags)
        self.assertEqual(list(self.dir.rglob("pwned")), [])

    def test_without_gnuplot_and_graphviz_the_numbers_are_still_written(self):
        said = self.kumosim("run", "starter", "--report", "--out", "out", env={**os.environ, "PATH": ""})
        self.assertIn("apt-get install gnuplot-nox graphviz", said)
        self.assertEqual(self.summary("out")["requests"], 24)
        self.assertTrue((self.dir / "out/plots/placed.gp").exists())

    def test_a_misspelt_column_is_found_before_the_sweep_runs(self):
        self.write("s.yaml", "scenario: starter\nplots: {p: {x: seeds, y: rejectd}}\n")
        self.assertIn('s.yaml:2:26: error: unknown column "rejectd"', self.kumosim("sweep", "s.yaml", status=2))

    def test_show_folds_large_platforms_and_marks_failures(self):
        self.kumosim("show", "three-tier", "--out", "out")
        self.assertIn("60 × user, each with", texts_in(self.dir / "out/platform.svg"))
        self.kumosim("show", "catapult-failures", "--at", "6 s", "--set", "failures.2.mtbf=99 years", "--out", "out")
        texts = texts_in(self.dir / "out/platform-fabric-0.svg")
        self.assertEqual((texts.count("failed"), texts.count("features"), texts.count("spare")), (1, 6, 5))

    def test_figures_writes_every_picture_with_its_data(self):
        self.assertNotIn("warning", self.kumosim("figures", "--out", "out"))
        scripts = list(self.dir.glob("out/*/plots/*.gp"))
        self.assertEqual(len(scripts), 16)
        for script in scripts:
            self.assertGreater(len(texts_in(script.with_suffix(".svg"))), 4)
            self.assertTrue(script.with_suffix(".pdf").read_bytes().startswith(b"%PDF"))
            self.assertRegex(script.with_suffix(".dat").read_text(), r"\n-?\d")
        self.assertEqual(Tags(self.dir / "out/index.html").tags.count("img"), 18)

    def test_a_plot_of_very_many_rows_spans_them_all_and_says_that_it_is_thinned(self):
        self.write("s.yaml", """platform: {sites: {s: {nodes: {n: {devices: {kind: gpu}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: {exponential: 0.1 s}}}}}
  invocations: {every: 1 s, count: 210000}
  requests: {count: 1}
output:
  invocations: true
  plots: {times: {table: invocations, x: arrival_s, y: response_time_s}}
""")
        self.assertIn("plot times: 210000 rows, thinned", self.kumosim("run", "s.yaml", "--out", "out"))
        self.assertIn("thinned", (self.dir / "out/plots/times.svg").read_text())
        lines = (self.dir / "out/plots/times.dat").read_text().splitlines()
        points = [[float(word) for word in line.split()] for line in lines if line and not line.startswith("#")]
        self.assertEqual((points[0][0], points[-1][0]), (0, 209999))
        self.assertAlmostEqual(max(point[1] for point in points), self.summary("out")["max_response_time_s"])
