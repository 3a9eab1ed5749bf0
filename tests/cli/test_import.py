import gzip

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
        for label, speed in (("2,5 Gbps", 2500), ("2x10G", 20000), ("1 GB/s", 8000), ("<155 Mbit/s", 155)):
            self.write("net", f'graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 LinkLabel "{label}" ] ]')
            self.kumosim("import", "gml", "net", "--out", "in")
            self.assertIn(f"bandwidth: {speed} Mbps", (self.dir / "in/platform.yaml").read_text())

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
