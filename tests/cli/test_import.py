import gzip
import re

from support import ROOT, CliTest

SWF = """; Version: 2.2
; MaxProcs: 4
;
  1   0 -1  100  3 -1 -1 -1  120 -1  1 1 1 -1 -1 -1 -1 -1
  5  10 -1   50  4 -1 -1 -1   -1 -1 -1 1 1 -1 -1 -1 -1 -1
  6  20 -1    0  1 -1 -1 -1   -1 -1  1 1 1 -1 -1 -1 -1 -1

  7  30 -1   -1 -1 -1 -1  2   60 -1  5 1 1 -1 -1 -1 -1 -1
  9  40 -1   30 -1 -1 -1  1   20 -1  1 1 1 -1 -1 -1 -1 -1
 10 500 -1 2000000000 2 -1 -1 -1 -1 -1 1 1 1 -1 -1 -1 -1 -1"""

NODES = "sn,cpu_milli,memory_mib,gpu,model\nn0,8000,4096,0,\nn1,8000,4096,2,T4\nn2,8000,4096,1,V100\n"
PODS = """name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,pod_phase,creation_time,deletion_time,scheduled_time
p0,1000,0,1,400,V100|A10,LS,Running,0,100,0
p1,1000,1024,1,600,,BE,Pending,1,51,
p2,1000,1024,2,1000,,LS,Running,2,60,10
p3,8000,1024,0,0,,LS,Running,3,13,3
p4,1000,1024,1,1000,V100,LS,Running,4,14,4
"""

GML = """Creator "test"
graph [ label "x [y]"
  node [ id 0 label "S&#227;o Paulo" Latitude 0 Longitude 0 graphics [ x 1 id 9 ] ]
  node [ id 1 label "None" Latitude 0 Longitude 90 ]
  node [ id 2 label "None" ]
  edge [ source 0 target 1 LinkSpeedRaw 2500000000.0 ]
  edge [ source 1 target 0 LinkLabel "155-622 Mbps" ]
  edge [ source 1 target 2 ]
  edge [ source 2 target 2 ]
]"""
GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="a" for="node" attr.name="label"><default>None</default></key><key id="b" for="node" attr.name="Latitude"/>
<key id="c" for="node" attr.name="Longitude"/><key id="d" for="edge" attr.name="LinkSpeedRaw"/>
<key id="e" for="edge" attr.name="LinkLabel"/><graph edgedefault="undirected">
<node id="0"><data key="a">São Paulo</data><data key="b">0</data><data key="c">0</data></node>
<node id="1"><data key="b">0</data><data key="c">90</data></node><node id="2"/>
<edge source="0" target="1"><data key="d">2.5e9</data></edge>
<edge source="1" target="0"><data key="e">155-622 Mbps</data></edge>
<edge source="1" target="2"/><edge source="2" target="2"/></graph></graphml>"""


class Import(CliTest):
    def test_swf_plain_and_gzipped(self):
        for name, data in (("log.swf", SWF), ("log.swf.gz", gzip.compress(SWF.replace("\n", "\r\n").encode()))):
            said = self.kumosim("import", "swf", self.write(name, data), "--out", "in")
            for fact in ("5 jobs, 4000000530 processor-seconds, largest 4, last submit 500 s",
                         "skipped  1 jobs that were cancelled", "1 jobs last 0 s", "1 jobs outlast"):
                self.assertIn(fact, said)
            self.kumosim("run", "in/scenario.yaml", "--out", "out")
            self.assertEqual([r["start_s"] for r in self.table("out/requests.csv")], ["0", "100", "20", "40", "500"])

    def test_a_broken_log_is_refused_whole(self):
        for name, data, cause in (("a.swf", SWF + "\n11 600 -1 5", "a.swf:11:1: error: a job has 18 fields"),
                                  ("a.gz", gzip.compress(SWF.encode())[:-20], "cannot read")):
            self.assertIn(cause, self.kumosim("import", "swf", self.write(name, data), "--out", "in", status=2))
            self.assertFalse((self.dir / "in").exists())

    def test_alibaba_gpu(self):
        said = self.kumosim("import", "alibaba-gpu", self.write("p.csv", PODS), "--nodes", self.write("n.csv", NODES),
                            "--out", "in")
        for fact in ("3 nodes in 3 shapes, 3 GPUs, 24 cores", "5 pods, 4.0 GPUs asked, 1 CPU-only, 2 with part"):
            self.assertIn(fact, said)
        self.kumosim("run", "in/scenario.yaml", "--out", "out")
        self.assertEqual([(r["start_s"], r["end_s"]) for r in self.table("out/requests.csv")],
                         [("0", "100"), ("1", "51"), ("2", "52"), ("3", "13"), ("100", "110")])
        self.assertAlmostEqual(self.summary("out")["gpu_allocation"], (40 + 30 + 100 + 10) / 3 / 110)
        self.assertAlmostEqual(self.summary("out")["gpu_utilisation"], (40 + 30 + 100 + 10) / 3 / 110)
        self.assertIn("the pods use", said)

    def test_allocation_is_written_against_demand(self):
        self.kumosim("import", "alibaba-gpu", self.write("p.csv", PODS), "--nodes", self.write("n.csv", NODES),
                     "--out", "in")
        self.kumosim("run", "in/scenario.yaml", "--set", "policies.queue=reject", "--set", "output.allocation=true",
                     "--set", "workload.requests.demand=130%", "--out", "out")
        rows = [row for row in self.table("out/allocation.csv") if row["kind"] == "gpu"]
        # The pods ask for 0.4, 0.6, 2, 0 and 1 of the three GPUs, and the last finds none.
        self.assertEqual([round(3 * float(row["demand"]), 6) for row in rows], [0.4, 1, 3, 3, 4])
        self.assertEqual([round(3 * float(row["allocation"]), 6) for row in rows], [0.4, 1, 3, 3, 3])

    def test_networks(self):
        platforms = []
        for kind, text in (("gml", GML), ("graphml", GRAPHML)):
            said = self.kumosim("import", kind, self.write("net", text), "--bandwidth", "7 Mbps", "--out", "in")
            for fact in ("3 nodes, 4 edges, 1 with speeds totalling 2.5 Gbit/s", "1 parallel", "to itself",
                         "1 edges have no speed and get the default of 7 Mbps", "1 nodes have no coordinates"):
                self.assertIn(fact, said)
            self.assertIn("3 sites, 0 nodes, 0 devices, 3 links", self.kumosim("validate", "in/platform.yaml"))
            platforms.append((self.dir / "in/platform.yaml").read_text())
        self.assertEqual(platforms[0], platforms[1])
        # A quarter of the equator is 10,007.5 km.
        self.assertIn('{from: "None", to: "São Paulo", bandwidth: 155 Mbps, latency: 50.0377 ms}', platforms[0])

    def test_speeds_in_labels(self):
        for label, speed in (("2,5 Gbps", 2500), ("2x10G", 20000), ("1 GB/s", 8000), ("<155 Mbit/s", 155),
                             ("OC-192c", 9953.28), ("STM-64", 9953.28), ("2 x STM1", 311.04),
                             ("STM-1 x 4", 622.08), ("OC3x2", 311.04), ("10 Gbps x 2", 20000), ("1,000 Mbps", 1000),
                             ("OC3 - OC12", 155.52),
                             ("T1", 1.544), ("DS-3", 44.736), ("T3 line", 44.736), ("4xE1", 8.192), ("E3", 34.368),
                             ("9600 bit/s", 0.0096), ("300M-1Gb/s", 300), ("512-2M", 0.512), ("10GE", 10000),
                             ("GigE", 1000), ("Route 66, 120 km, 40G", 40000)):
            self.write("net", f'graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 LinkLabel "{label}" ] ]')
            self.kumosim("import", "gml", "net", "--out", "in")
            self.assertIn(f"bandwidth: {speed} Mbps", (self.dir / "in/platform.yaml").read_text())

    def links_of(self, keys, edges, *flags, direction="undirected", status=0):
        """Imports a GraphML file with the nodes Tokyo and 7."""
        keys = "".join(f'<key id="{key}" attr.name="{key}" {rest}' for key, rest in keys.items())
        self.write("net", f'<graphml>{keys}<graph edgedefault="{direction}"><node id="Tokyo"/><node id="7"/>'
                   + "".join(f'<edge source="{source}" target="{"7" if source == "Tokyo" else "Tokyo"}">'
                             + "".join(f'<data key="{key}">{value}</data>' for key, value in data.items()) + "</edge>"
                             for source, data in edges) + "</graph></graphml>")
        said = self.kumosim("import", "graphml", "net", *flags, "--out", "in", status=status)
        text = (self.dir / "in/platform.yaml").read_text() if status == 0 else ""
        return re.findall(r"bandwidth: ([^,]*), latency: ([^}]*)", text), said

    def test_attributes_of_edges(self):
        keys = dict.fromkeys(["bandwidth", "capacity", "latency", "delay", "w"], 'for="edge"/>')
        for data, flags in (({"bandwidth": 1e10, "latency": 0.004}, []), ({"capacity": "10 Gbps", "delay": "4ms"}, []),
                            ({"bandwidth": 10, "delay": 4}, ["--bandwidth-unit", "Gbps", "--latency-unit", "ms"]),
                            ({"bandwidth": 1e9, "w": 1e10, "delay": 0.004}, ["--bandwidth-attribute", "W"])):
            self.assertEqual(self.links_of(keys, [("Tokyo", data)], *flags)[0], [("10000 Mbps", "4 ms")])
        self.assertIn('from: "Tokyo", to: "node 7"', (self.dir / "in/platform.yaml").read_text())
        for data, cause in (({"bandwidth": 100}, "--bandwidth-unit"), ({"delay": 4}, "--latency-unit")):
            self.assertIn(cause, self.links_of(keys, [("Tokyo", data)], status=2)[1])
        self.assertIn("unknown attribute", self.links_of(keys, [], "--latency-attribute", "rtt", status=2)[1])
        for domain in ('for="all"', ""):
            default = {"LinkSpeedRaw": f"{domain}><default>2e9</default></key>"}
            self.assertEqual(self.links_of(default, [("Tokyo", {})])[0], [("2000 Mbps", '"5 ms"')])

    def test_directed_and_planned_edges(self):
        keys = dict.fromkeys(["bandwidth", "LinkStatus"], 'for="edge"/>')
        edges = [("Tokyo", {"bandwidth": "3G"}), ("7", {"bandwidth": "2G"}), ("7", {"bandwidth": "5G"}),
                 ("7", {"bandwidth": "9G", "LinkStatus": "Planned"})]
        links, said = self.links_of(keys, edges, direction="directed")
        self.assertEqual([bandwidth for bandwidth, _ in links], ["2000 Mbps", "5000 Mbps"])
        self.assertIn("skipped  1 edges that are planned", said)
        self.assertEqual(len(self.links_of(keys, edges, "--with-planned")[0]), 4)

    def test_labels_drawn_in_yed(self):
        def drawn(kind, text):
            return f'<data key="g"><y:Shape><y:{kind}Label>{text}<y:Model/></y:{kind}Label></y:Shape></data>'
        self.write("net", f'<graphml><graph><node id="n0">{drawn("Node", "Kobe")}</node><node id="n1"/>'
                   f'<edge source="n0" target="n1">{drawn("Edge", "40 Gbps")}</edge></graph></graphml>')
        self.kumosim("import", "graphml", "net", "--out", "in")
        self.assertIn('from: "Kobe", to: "n1", bandwidth: 40000 Mbps', (self.dir / "in/platform.yaml").read_text())

    def test_groups_of_nodes_are_opened(self):
        text = ('<graphml><graph><node id="g"><graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph>'
                '</node><node id="c"/><edge source="c" target="{}"/></graph></graphml>')
        command = ["import", "graphml", "g.graphml", "--out", "out"]
        self.write("g.graphml", text.format("a"))
        self.assertIn("3 nodes, 2 edges", self.kumosim(*command))
        self.write("g.graphml", text.format("g"))
        self.assertIn("this edge ends at a group", self.kumosim(*command, status=2))

    def test_a_job_with_only_partial_lines_runs_for_their_sum(self):
        def line(job, submitted, ran, status):
            return f"{job} {submitted} 0 {ran} 1 -1 -1 1 100 -1 {status} 1 1 1 1 1 -1 -1\n"
        self.write("log", line(11, 0, 10, 2) + line(12, 0, 7, 1) + line(12, 0, 3, 2) + line(12, -1, 4, 3)
                   + line(11, -1, 20, 3))
        self.assertIn("skipped  2 lines that are parts", self.kumosim("import", "swf", "log", "--out", "in"))
        self.kumosim("run", "in/scenario.yaml", "--out", "out")
        self.assertEqual([(r["id"], r["start_s"], r["end_s"]) for r in self.table("out/requests.csv")],
                         [("11", "0", "30"), ("12", "30", "37")])

    def test_the_shipped_network_is_what_import_writes(self):
        self.kumosim("import", "gml", ROOT / "examples/network/backbone.gml", "--out", "in")
        self.assertIn((self.dir / "in/platform.yaml").read_text(), (ROOT / "platforms/backbone.yaml").read_text())

    def test_a_long_trace_is_streamed_whole(self):
        rows = "".join(f"\r\n2023-11-16 {i // 36000:02}:{i // 600 % 60:02}:{i % 600 / 10:010.7f},1"
                       for i in range(260000))
        self.assertIn("260000 arrivals", self.kumosim("import", "times", self.write("t.csv", "TIMESTAMP,n" + rows),
                                                      "--out", "in"))
        self.kumosim("run", "in/scenario.yaml", "--out", "out")
        self.assertEqual(self.summary("out")["completed_invocations"], 260000)
        self.assertAlmostEqual(self.summary("out")["makespan_s"], 26000)
