"""SimGrid's platform files, in and out, and TCP and Wi-Fi beside a plain SimGrid program."""
import itertools
import json
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from support import KUMOSIM, ROOT, CliTest

WITNESS = Path(KUMOSIM).parent / "tests/simgrid_witness"
FAIR = ["--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:1e300"]
# At its usual precision SimGrid loses the weights of Wi-Fi stations.
FINE = "--cfg=maxmin/precision:1e-12"
HEAD = '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n<platform version="4.1">\n'


def platform(*parts, routing="Full"):
    return HEAD + f'<zone id="z" routing="{routing}">\n' + "\n".join(parts) + "\n</zone></platform>\n"


def cluster(hosts, name="c", first=0, **more):
    keys = {"prefix": "node-", "suffix": "", "speed": "1Gf", "bw": "125MBps", "lat": "50us", **more}
    attributes = " ".join(f'{key}="{value}"' for key, value in keys.items())
    return f'<cluster id="{name}" radical="{first}-{first + hosts - 1}" {attributes}/>'


def route(sender, receiver, *links, kind="route", **more):
    attributes = "".join(f' {key}="{value}"' for key, value in more.items())
    hops = "".join(f'<link_ctn id="{link}"/>' for link in links)
    return f'<{kind} src="{sender}" dst="{receiver}"{attributes}>{hops}</{kind}>'


def hosts(count):
    return "".join(f'<host id="node-{number}" speed="1Gf"/>' for number in range(count))


def link(name, bandwidth, latency="0s", policy="SHARED"):
    return f'<link id="{name}" bandwidth="{bandwidth}" latency="{latency}" sharing_policy="{policy}"/>'


PLATFORMS = {
    "shared links": (6, platform(cluster(6, sharing_policy="SHARED"))),
    "fat pipe": (8, platform(cluster(8, bb_bw="10MBps", bb_lat="1ms", bb_sharing_policy="FATPIPE"))),
    "limiters": (8, platform(cluster(8, limiter_link="150MBps"))),
    "fat tree": (18, platform(cluster(18, topology="FAT_TREE", topo_parameters="3;2,3,3;1,2,2;1,1,2"))),
    "torus": (30, platform(cluster(30, topology="TORUS", topo_parameters="3,2,5"))),
    "dragonfly": (24, platform(cluster(24, topology="DRAGONFLY", topo_parameters="2,2;2,1;3,1;2"))),
    "two zones": (9, platform(cluster(4, router_id="a"), cluster(5, "d", 4, bw="10MBps", router_id="b"),
                              link("wan", "50MBps", "200ms"),
                              route("c", "d", "wan", kind="zoneRoute", gw_src="a", gw_dst="b"))),
    "unequal on a fat pipe": (3, platform(hosts(3), link("a", "9MBps", "1ms"), link("b", "9MBps", "20ms"),
                                          link("pipe", "1MBps", "0s", "FATPIPE"), route("node-0", "node-2", "pipe"),
                                          route("node-1", "node-2", "b", "pipe"),
                                          route("node-0", "node-1", "a", "pipe"))),
    "a line": (3, platform(hosts(3), link("a", "1MBps"), link("b", "3MBps", "2ms"), route("node-0", "node-1", "a"),
                           route("node-1", "node-2", "b"), routing="Floyd")),
}


def all_to_all(source, count, network, kind="cpu"):
    """Every node sends 1 MB to every other."""
    tasks = {"send": {"device": kind, "replicas": "per-node", "needs": "10%"},
             "take": {"device": kind, "replicas": "per-node", "needs": "10%", "with": "send"}}
    flow = {"from": "send", "to": "take", "size": f"{count * count} MB", "pattern": "all-to-all"}
    application = {"tasks": tasks, "flows": flow, "invocations": {"count": 1}}
    return {"platform": source, "workload": {"applications": {"a": application}, "requests": {"count": 1}},
            "simulation": {"network": network}}


class SimGridTest(CliTest):
    def witness(self, file, lines, *settings):
        """The seconds and the route of each transfer."""
        done = subprocess.run([WITNESS, file, *settings], input="\n".join(lines), cwd=self.dir, text=True,
                              capture_output=True, timeout=120, check=True)
        return [(float(words[0]), words[1:]) for words in map(str.split, done.stdout.splitlines())]

    def time_of_all_to_all(self, file, names, before=()):
        sends = [f"send {one} {other} 1000000" for one, other in itertools.permutations(names, 2)]
        return max(seconds for seconds, _ in self.witness(file, [*before, *sends, "run"]))

    def run_scenario(self, scenario, *options):
        self.kumosim("run", self.write("s.yaml", json.dumps(scenario)), "--out", "out", *options)
        return self.summary("out")


class Tcp(SimGridTest):
    def test_an_all_to_all_takes_plain_simgrids_time(self):
        for name, (count, text) in PLATFORMS.items():
            expected = self.time_of_all_to_all(self.write("p.xml", text), [f"node-{n}" for n in range(count)])
            for shortcuts in ("true", "false"):
                with self.subTest(name, shortcuts=shortcuts):
                    setting = f"simulation.shortcuts={shortcuts}"
                    got = self.run_scenario(all_to_all("p.xml", count, "tcp"), "--set", setting)
                    self.assertAlmostEqual(got["makespan_s"] / expected, 1, delta=1e-4)

    def test_a_wifi_zone_is_simgrids(self):
        air = link("air", "8Mbps", policy="WIFI")
        cell = '<prop id="access_point" value="ap"/>' + hosts(3) + '<router id="ap"/>' + air
        self.write("p.xml", platform(cell, routing="WIFI"))
        names = [f"node-{n}" for n in range(3)]
        expected = self.time_of_all_to_all("p.xml", names, [f"rate air {name} 0" for name in names])
        self.assertAlmostEqual(self.run_scenario(all_to_all("p.xml", 3, "tcp"))["makespan_s"] / expected, 1, delta=1e-4)

    def test_stations_with_their_own_rates_are_simgrids(self):
        cell = ['<zone id="cell" routing="WIFI"><prop id="access_point" value="ap"/>', hosts(2), '<router id="ap"/>',
                link("air", "6MBps,1MBps", policy="WIFI"), "</zone>"]
        server = '<zone id="room" routing="Full"><host id="node-2" speed="1Gf"/></zone>'
        wire = [link("wire", "100MBps"), route("cell", "room", "wire", kind="zoneRoute", gw_src="ap", gw_dst="node-2")]
        self.write("p.xml", platform(*cell, server, *wire))
        lines = ["rate air node-0 0", "rate air node-1 1",
                 "send node-0 node-2 9000000", "send node-1 node-2 2000000", "run"]
        node = {"nic": {"bandwidth": "100 MB/s"}, "devices": {"kind": "cpu", "sharing": "time-shared"}}
        sites = {"top": {"nodes": {"n": node}},
                 "near": {"uplink": {"to": "top", "bandwidth": "6 MB/s", "wifi": True}},
                 "far": {"uplink": {"to": "top", "bandwidth": "1 MB/s", "wifi": True}}}
        upload = {"tasks": {"t": {"device": "cpu"}},
                  "flows": {"from": "source", "to": "t", "size": {"per_input": "100%"}}}
        workload = {"applications": {"a": upload | {"input": "9 MB"}, "b": upload | {"input": "2 MB"}},
                    "invocations": {"count": 1},
                    "requests": [{"application": "a", "source": "near"}, {"application": "b", "source": "far"}]}
        for network, settings in (("fair", FAIR), ("tcp", [])):
            expected = [seconds for seconds, _ in self.witness("p.xml", lines, *settings, FINE)]
            scenario = {"platform": {"sites": sites}, "workload": workload, "simulation": {"network": network}}
            got = self.run_scenario(scenario)
            self.assertAlmostEqual(got["makespan_s"], max(expected), delta=1e-6)
            self.assertAlmostEqual(got["mean_response_time_s"], sum(expected) / 2, delta=1e-6)


class Reading(SimGridTest):
    def job(self, source, task, **rest):
        application = {"tasks": {"t": task}, "invocations": {"count": 1}}
        return {"platform": source, "workload": {"applications": {"a": application}, "requests": {"count": 1}}, **rest}

    def test_hosts_keep_their_order_cores_speeds_and_power(self):
        watts = '<prop id="wattage_per_state" value="1:2:3, 100:120:200"/>'
        self.write("p.xml", platform(cluster(12, first=1), '<zone id="y" routing="Full">',
                                     f'<host id="big" speed="1Gf,2Gf" pstate="1" core="4">{watts}</host></zone>'))
        got = self.run_scenario(self.job("p.xml", {"device": "cpu", "needs": "2 cores", "time": "10 s"}))
        self.assertEqual(got["makespan_s"], 5)
        self.assertAlmostEqual(got["energy_j"], 5 * (120 + 80 / 2))
        parts = [row["part"] for row in self.table("out/utilisation.csv") if row["kind"] == "cpu"]
        self.assertEqual(parts, [f"z/node-{number}/cpu-0" for number in range(1, 13)] + ["z/big/cpu-0"])

    def test_it_can_be_extended_with_gpus_prices_and_sites(self):
        self.write("p.xml", platform(cluster(12, bw="1MBps", lat="0s", router_id="door")))
        extended = {"extends": "p.xml", "gateway": "door",
                    "hosts": {"c": {"cpu": {"price": "10/month"}},
                              "node-1?": {"devices": {"kind": "gpu", "price": "700/month"}}},
                    "sites": {"home": {"uplink": {"to": "z", "latency": "1 s"}}}}
        scenario = self.job(extended, {"device": "gpu", "replicas": "per-node"})
        scenario["workload"]["applications"]["a"]["flows"] = {"from": "source", "to": "t", "size": "4 MB"}
        scenario["workload"]["requests"]["source"] = "home"
        got = self.run_scenario(scenario)
        self.assertEqual((got["mean_initial_price_per_month"], got["makespan_s"]), (1400, 1 + 2))

    def test_hosts_and_links_fail_by_their_names(self):
        self.write("p.xml", PLATFORMS["a line"][1])
        for part in ("z/b", "z/node-2", "z"):
            got = self.run_scenario(all_to_all("p.xml", 3, "fair") | {"failures": {"parts": part, "at": "0.1 s"}})
            self.assertEqual(got["failed_hardware"], 1)

    def test_a_host_keeps_a_name_that_its_zone_and_a_link_have_too(self):
        namesakes = '<host id="z" speed="1Gf"/>' + link("z", "1MBps")
        self.write("p.xml", platform(hosts(1), namesakes, route("node-0", "z", "z")))
        job = self.job("p.xml", {"device": "cpu", "time": "2 s"})
        for part, failed in (("z/z", 0), ("z/z-link", 0), ("z/z-zone", 1)):
            got = self.run_scenario(job | {"failures": {"parts": part, "at": "1 s"}})
            self.assertEqual(got["failed_hardware"], failed)

    def test_the_more_particular_entry_wins_in_any_order(self):
        self.write("p.xml", platform(cluster(12)))
        prices = {"z": 1, "c": 10, "node-1*": 100, "node-11": 1000}
        for names in (list(prices), reversed(prices)):
            added = {name: {"cpu": {"price": f"{prices[name]}/month"}} for name in names}
            got = self.run_scenario(self.job({"extends": "p.xml", "hosts": added}, {"device": "cpu"}))
            self.assertEqual(got["platform_price_per_month"], 9 * 10 + 2 * 100 + 1000)

    def test_hosts_that_a_topology_has_no_place_for_are_named(self):
        self.write("p.xml", platform(cluster(8, topology="TORUS", topo_parameters="2,2")))
        self.assertIn("only 4 of its 8 hosts", self.kumosim("validate", "p.xml"))

    def test_what_is_not_carried_over_is_named_and_never_acted_on(self):
        settings = '<config><prop id="tracing" value="yes"/><prop id="tracing/filename" value="leak"/></config>\n'
        host = ('<host id="h" speed="1Gf" speed_file="gone.txt">\n<prop id="rack" value="7"/>'
                '<disk id="d" read_bw="1MBps" write_bw="1MBps"/></host>')
        self.write("p.xml", platform(host).replace("<zone", settings + "<zone"))
        scenario = self.write("s.yaml", json.dumps(self.job("p.xml", {"device": "cpu"})))
        console = self.kumosim("run", scenario, "--out", "out")
        for line, what in ((4, "<config>"), (6, "speed_file"), (7, 'the property "rack"'), (7, "<disk>")):
            self.assertIn(f"p.xml:{line}:1: warning: not carried over: {what}", console)
        self.assertFalse((self.dir / "leak").exists())

    def test_results_and_sweeps_keep_a_copy(self):
        self.write("p.xml", PLATFORMS["limiters"][1])
        expected = self.run_scenario(all_to_all("p.xml", 8, "tcp"))
        self.kumosim("sweep", "s.yaml", "--vary", "simulation.network=fair,tcp", "--out", "sweep")
        self.assertAlmostEqual(float(self.table("sweep/runs.csv")[1]["makespan_s"]), expected["makespan_s"])
        (self.dir / "p.xml").unlink()
        self.kumosim("run", "out/scenario.yaml", "--out", "again")
        self.assertEqual(self.summary("again"), expected)

    def test_bad_files_get_their_cause(self):
        crashing = (ROOT / "tests/cases/network/crashes-simgrid.xml").read_text()
        cases = [(crashing, "p.xml:3:1: error: SimGrid crashes on"),
                 (platform("<host id='a' speed='1Gf'>"), "not valid XML"),
                 ("<graphml/>", "not a SimGrid platform"),
                 (platform(), "no hosts"),
                 (platform("<host id='a' speed='fast'/>"), "p.xml:5:1: error: SimGrid cannot load"),
                 (platform(hosts(1), hosts(1)), "node-0"),
                 (platform(hosts(2), route("node-0", "node-1", "missing")), "missing"),
                 (platform(hosts(2), link("a", "0Bps"), route("node-0", "node-1", "a")), "p.xml"),
                 (platform(cluster(5, topology="FAT_TREE", topo_parameters="2;4")), "p.xml"),
                 (platform(cluster(2_000_000_000)), "limit of 200000 hosts"),
                 (platform(cluster(4)).replace("0-3", "0..3"), "should read like 7 or 0-15"),
                 (platform(hosts(1)).replace(' version="4.1"', ""), "needs a version"),
                 (platform(hosts(1)).replace(HEAD.splitlines()[1], ""), "needs <!DOCTYPE"),
                 (platform(hosts(1), routing="Vivaldi"), "Vivaldi")]
        for text, cause in cases:
            with self.subTest(cause):
                self.assertIn(cause, self.kumosim("validate", self.write("p.xml", text), status=2))
        self.write("p.xml", platform(cluster(2)))
        self.assertIn("unknown host or zone", self.kumosim("validate", "p.xml", "--set", "hosts.nod={}", status=2))
        self.assertIn("unknown host or router", self.kumosim("validate", "p.xml", "--set", "gateway=door", status=2))

    def test_hosts_with_no_route_take_no_flows(self):
        self.write("p.xml", platform(hosts(2)))
        self.assertEqual(self.run_scenario(all_to_all("p.xml", 2, "fair"))["rejected"], 1)


class Exporting(SimGridTest):
    def export(self, *arguments):
        """Returns the hosts."""
        self.kumosim("export", "simgrid", *arguments, "--out", "xml")
        return [host.get("id") for host in ElementTree.parse(self.dir / "xml/platform.xml").iter("host")]

    def test_contended_transfers_take_the_same_time(self):
        cable = {"bandwidth": "10 MB/s", "latency": "1 ms"}
        node = {"count": 12, "devices": {"kind": "gpu"}}
        wired = {"nic": cable, "software_limit": "8 MB/s", "rack": {"size": 5, "uplink": cable | {"duplex": "half"}},
                 "devices": {"kind": "gpu", "bus": {"latency": "2 ms"}}}
        sites = [{"nodes": {"n": node | wired}}]
        for shape in ("torus:3x4", "mesh:2x2x3", "fat-tree:3x4/2", "dragonfly:2x2x3", "random:12x3"):
            for duplex in ("full", "half"):
                fabric = {"topology": shape, "members": "n", "cable": cable | {"duplex": duplex}}
                sites.append({"nodes": {"n": node}, "fabrics": {"f": fabric}})
        for site in sites:
            with self.subTest(site):
                got = self.run_scenario(all_to_all({"sites": {"<a&b>": site}}, 12, "tcp", "gpu"))
                expected = self.time_of_all_to_all("xml/platform.xml", self.export("s.yaml"))
                self.assertAlmostEqual(got["makespan_s"] / expected, 1, delta=1e-4)

    def test_a_file_that_was_read_goes_out_with_its_routes(self):
        for name in ("fat tree", "two zones", "fat pipe"):
            count, text = PLATFORMS[name]
            expected = self.time_of_all_to_all(self.write("p.xml", text), [f"node-{n}" for n in range(count)])
            self.write("s.yaml", json.dumps(all_to_all("p.xml", count, "tcp")))
            got = self.time_of_all_to_all("xml/platform.xml", self.export("s.yaml"))
            self.assertAlmostEqual(got, expected, delta=1e-6)

    def test_routes_between_sites_are_those_of_least_latency(self):
        box = {"nodes": {"n": {"nic": {"bandwidth": "4 MB/s"}, "devices": {"kind": "cpu"}}}}
        links = [{"from": "a", "to": "c", "latency": "5 s"}, {"from": "a", "to": "b", "latency": "1 s"},
                 {"from": "c", "to": "b", "latency": "1 s", "bandwidth": "1 MB/s"},
                 {"from": "b", "to": "c", "latency": "1 s", "bandwidth": "2 MB/s"}]
        self.export(self.write("p.yaml", json.dumps({"sites": {"a": box, "b": {}, "c": box}, "links": links})))
        [(seconds, taken)] = self.witness("xml/platform.xml", ["send a/n/cpu-0 c/n/cpu-0 1000000", "run"])
        self.assertAlmostEqual(seconds, 2.5)
        self.assertEqual([name for name in taken if not name.endswith("free")],
                         ["a/n/nic_UP", "a--b_UP", "b--c_UP", "c/n/nic_DOWN"])

    def test_the_three_tiers_have_their_links(self):
        names = self.export("three-tier")
        sender = next(name for name in names if "/" not in name)
        [(seconds, taken)] = self.witness("xml/platform.xml", [f"send {sender} {names[0]} 10000000", "run"])
        self.assertAlmostEqual(seconds, 8)  # at the 10 Mbps of a user's edge
        self.assertEqual(len([name for name in taken if "uplink" in name]), 3)

    def test_a_circuit_has_its_rate_and_delay(self):
        fabric = {"topology": "mesh:3x1", "members": "n", "cable": {"bandwidth": "4 MB/s", "latency": "1 s"},
                  "stdm": {"slots": 4, "word": "0.1 MB"}}
        site = {"nodes": {"n": {"count": 3, "devices": {"kind": "fpga"}}}, "fabrics": {"f": fabric}}
        first, _, last = self.export(self.write("p.yaml", json.dumps({"sites": {"s": site}})))
        for seconds, _ in self.witness("xml/platform.xml", [f"send {first} {last} 1000000"] * 2 + ["run"]):
            self.assertAlmostEqual(seconds, 1 + 3 * 0.1 + 2)

    def test_simgrid_loads_every_shipped_platform(self):
        for path in sorted((ROOT / "platforms").glob("*.yaml")):
            with self.subTest(path.name):
                names = self.export(path)
                self.assertEqual(len(self.witness("xml/platform.xml", [f"send {names[0]} {names[1]} 1000", "run"])), 1)
