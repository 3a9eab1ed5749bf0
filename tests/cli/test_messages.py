"""Files as people type and save them are read rightly, or refused with their cause."""
import json

from support import CliTest

TABLE = ["--set", "workload.requests={file: r.csv}"]


class Messages(CliTest):
    def resolved(self, text):
        self.kumosim("run", self.write("s.yaml", text), "--out", "out")
        return (self.dir / "out/scenario.yaml").read_text()

    def test_a_quotation_mark_that_is_never_closed(self):
        for rest in ('"Nearest\nseed: 7\n', "'Nearest\nseed: 7", '"Nearest', '"Near\nseed: 7\ndescription: x"\n',
                     '&t "Near \\" est\n'):
            said = self.kumosim("run", self.write("s.yaml", f"extends: starter\ntitle: {rest}"), status=2)
            self.assertIn("s.yaml:2:8: error: this quotation mark is never closed", said)
        for title in ('"Two\n  lines: yes"', "'It''s'", "It's \"", '|\n  "open\n  seed: 3', '"Two\nlines"'):
            self.assertIn("seed: 7", self.resolved(f"extends: starter\ntitle: {title}\nseed: 7\n"))

    def test_a_known_key_stays_when_its_anchor_is_used(self):
        self.write("base.yaml", "scenario: starter\n")
        for start in ("scenario: starter", "extends: base.yaml"):
            self.write("s.yaml", f"{start}\nseeds: &n 5\nmine: &m 2\nset: {{workload.requests.count: *n, title: *m}}\n")
            self.assertIn("5 seeds", self.kumosim("validate", "s.yaml"))
        # In a scenario, the same key only holds an anchor.
        self.assertIn("count: 5", self.resolved("extends: starter\nseeds: &n 5\nworkload: {requests: {count: *n}}\n"))

    def test_spaces_and_digits_of_other_keyboards(self):
        plain = "extends: starter\nseed: 7\nsimulation:\n  duration: 90 s\npolicies: {queue: reject, reach: any}\n"
        expected = self.resolved(plain)
        for space in ("\u00a0", "\u3000"):
            for old, new in ((": ", ":" + space), ("  ", space * 2), (", ", "," + space), (": ", space + ": ")):
                self.assertEqual(self.resolved(plain.replace(old, new)), expected)
        self.resolved(plain.replace("90", "９０"))
        self.assertEqual(self.summary("out")["simulated_time_s"], 90)
        for space in ("\u00a0", "\u202f", " "):
            self.write("r.csv", f"arrival_s;source;lifetime_s\n1{space}500,75;edge-0;１２\n")
            self.kumosim("run", "starter", *TABLE, "--set", "simulation=null", "--out", "out")
            self.assertEqual([(r["start_s"], r["end_s"]) for r in self.table("out/requests.csv")],
                             [("1500.75", "1512.75")])

    def test_a_colon_with_no_space_after_it(self):
        said = self.kumosim("run", self.write("s.yaml", "seed:5\nextends: starter\n"), status=2)
        self.assertIn("s.yaml:1:1: error: this is not valid YAML: put a space after the colon", said)

    def arrivals(self, text, status=0):
        separator = ";" if ";" in text else ","
        self.write("r.csv", "".join(f"{line}{separator}{'edge-0' if number else 'source'}\n"
                                    for number, line in enumerate(text.split("/"))))
        said = self.kumosim("run", "starter", *TABLE, "--set", "simulation.duration=9 s", "--out", "out", status=status)
        return said if status else [float(row["arrival_s"]) for row in self.table("out/requests.csv")]

    def test_ids_and_notes_do_not_decide_the_decimal_mark(self):
        self.assertEqual(self.arrivals("id;arrival_s/1.1;1,250/1.2;2,5"), [1.25, 2.5])
        self.assertEqual(self.arrivals('id,arrival_s/"1,2",1.250/b,2.500'), [1.25, 2.5])
        self.assertEqual(self.arrivals("arrival_s;weight/1,250;0,5/2,500;1"), [1.25, 2.5])
        for text in ("id;arrival_s/1.1;1,250", "note;arrival_s/3.1;1,250"):
            self.assertIn("r.csv:2:2: error", self.arrivals(text, status=2))

    def test_an_unclosed_quotation_mark_swallows_no_rows(self):
        for text in ('id,arrival_s/"a,0/b,1/"c",2', 'id,arrival_s/"a,0/b,1'):
            self.assertIn("a quotation mark is never closed", self.arrivals(text, status=2))
        self.assertEqual(self.arrivals('id,arrival_s/"two\n""lines""",1/5" disk,2'), [1, 2])

    def test_another_encoding_is_named(self):
        self.write("r.csv", "arrival_s,source\n0,Zürich\n".encode("cp1252"))
        said = self.kumosim("run", "starter", *TABLE, status=2)
        self.assertRegex(said, "r.csv:2:2: .*Z.rich.*save the file as UTF-8")
        self.write("s.yaml", "extends: starter # ü\nworkload: {requests: {source: Zürich}}\n".encode("cp1252"))
        self.assertRegex(self.kumosim("run", "s.yaml", status=2), "s.yaml:2:.*save the file as UTF-8")

    def test_infinity_is_no_limit_where_there_need_be_none(self):
        self.kumosim("run", "starter", "--out", "plain")
        unlimited = ("workload.requests.lifetime", "workload.requests.max_price",
                     "workload.applications.detector.queue")
        self.kumosim("run", "starter", *[f"--set={key}=.inf" for key in unlimited], "--out", "out")
        self.assertEqual(self.summary("out"), self.summary("plain"))
        said = self.kumosim("run", "starter", "--set", "platform.sites.edge.uplink.latency=.inf", status=2)
        self.assertIn("is infinite, but this must be a finite time", said)

    def test_too_many_timed_events_are_refused_before_the_run(self):
        for length in ("simulation.duration=1 d", "simulation=null"):
            for change, what in (("output.sample_every=1 ms", "samples"),
                                 ("policies.reconfiguration={name: satisfaction, period: 1 ms}", "timed rounds"),
                                 ("failures={parts: cloud/server, mtbf: 1 ms, repair: 1 ms}", "failures")):
                said = self.kumosim("validate", "starter", "--set", length, "--set", change,
                                    "--set", "workload.requests.lifetime=1 d", status=2)
                self.assertRegex(said, rf"in 1 d, this makes about 8.64e\+07 {what}, more than the limit")

    def test_every_command_gives_the_same_warnings(self):
        self.write("r.csv", "arrival_s,source,colour,max_response_time_s\n0,edge-0,red,0.001\n")
        self.write("s.yaml", "extends: starter\nworkload: {requests: [{file: r.csv}]}\n")
        self.write("sweep.yaml", "scenario: s.yaml\nvary: {title: [a, b]}\n")
        for command in (["validate", "s.yaml"], ["run", "s.yaml"], ["sweep", "sweep.yaml"], ["validate", "sweep.yaml"]):
            said = self.kumosim(*command)
            self.assertEqual((said.count('column "colour" is not used'), said.count("even on an empty platform")),
                             (1, 1), command)

    def test_requests_keep_their_own_ids(self):
        self.write("r.csv", "ID,arrival_s,source\nlate,9,edge-0\n,5,edge-0\n007,1,edge-1\n=x,9,edge-1\n")
        streams = json.dumps([{"start": "3 s", "source": "edge"}, {"file": "r.csv"}])
        self.kumosim("run", "starter", "--set", f"workload.requests={streams}", "--out", "out")
        self.assertEqual([r["id"] for r in self.table("out/requests.csv")], ["007", "", "", "late", "'=x"])
