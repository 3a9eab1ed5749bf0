import collections
import json
import random

from support import CliTest


class Route(CliTest):
    def walk_tables(self, flows):
        """Sends a word of each flow through the written tables, as the boards would. Shares nothing with the router."""
        tables = {int(p.stem[6:]): json.loads(p.read_text()) for p in (self.dir / "out/tables").iterdir()}
        cabling = {(int(r["board"]), int(r["port"])): (int(r["peer_board"]), int(r["peer_port"]))
                   for r in self.table("out/ports.csv")}
        used = set()
        rows = self.table("out/flow_slots.csv")
        self.assertEqual({r["flow"] for r in rows}, set(flows))
        for row in rows:
            source, destinations = flows[row["flow"]]
            lane, slot = row["lane"], row["slot"]
            self.assertNotIn((source, "in", lane, slot), used)
            used.add((source, "in", lane, slot))
            reached, words = [], [(source, 0)]
            while words:
                board, arrived_on = words.pop()
                for port in range(tables[board]["ports"]):
                    if tables[board]["table"][f"switch{lane}"][f"port{port}"][f"slot{slot}"] == arrived_on:
                        self.assertNotIn((board, port, lane, slot), used)
                        used.add((board, port, lane, slot))
                        reached.append(board) if port == 0 else words.append(cabling[board, port])
            self.assertEqual(sorted(reached), sorted(destinations))
        entries = sum(entry != t["ports"] for t in tables.values() for switch in t["table"].values()
                      for port in switch.values() for entry in port.values())
        self.assertEqual(entries, len(used) - len(flows))

    def test_every_flow_reaches_just_its_destinations(self):
        draw = random.Random(1)
        for topology in ("mesh:4x4", "torus:4x4", "torus:2x8", "ring:16", "tree:16x3", "random:16x3"):
            for policy, lanes in (("min-slots", 1), ("dimension-order", 1), ("min-slots", 3)):
                flows = {f"f{i}": (draw.randrange(16), draw.sample(range(16), draw.choice([1, 1, 1, 4])))
                         for i in range(30)}
                self.write("flows.txt", "".join(f"{s} {d} {i}\n" for i, (s, ds) in flows.items() for d in ds))
                self.kumosim("route", "flows.txt", "--topology", topology, "--policy", policy, "--lanes", lanes,
                             "--tables", "--out", "out")
                self.walk_tables(flows)
                self.assertGreaterEqual(self.summary("out")["slots"], self.summary("out")["lower_bound"])

    def ports(self):
        return {(int(r["board"]), int(r["peer_board"])): int(r["port"]) for r in self.table("out/ports.csv")}

    def test_ports_of_a_grid_point_the_same_way_on_every_board(self):
        for shape in ("mesh", "torus"):
            self.kumosim("route", "broadcast", "--topology", f"{shape}:4x3", "--tables", "--out", "out")
            for (board, peer), port in self.ports().items():
                step = ((peer % 4 - board % 4) % 4, (peer // 4 - board // 4) % 3)
                self.assertEqual(port, {(1, 0): 1, (3, 0): 2, (0, 1): 3, (0, 2): 4}[step])

    def test_a_cabling_file_gives_the_ports(self):
        self.write("flows.txt", "0 2 a\n2 1 b\n")
        self.write("cables.csv", "Board;Port;Peer board;Peer port\n0;8;1;3\n2;1;1;7\n1;3;0;8\n")
        route = ["route", "flows.txt", "--cabling", "cables.csv", "--tables", "--out", "out"]
        for topology in ([], ["--topology", "mesh:3x1"]):
            self.kumosim(*route, *topology)
            self.assertEqual(self.ports(), {(0, 1): 8, (1, 0): 3, (1, 2): 7, (2, 1): 1})
            self.walk_tables({"a": (0, [2]), "b": (2, [1])})
        self.assertIn("joins boards 2 and 0, but no cable", self.kumosim(*route, "--topology", "ring:3", status=2))
        self.write("cables.csv", "board,port,peer_board,peer_port\n0,1,1,1\n2,1,1,1\n")
        self.assertIn("cables.csv:3:2: error: port 1 of board 1 has two cables", self.kumosim(*route, status=2))

    def test_slot_counts_that_follow_from_theory(self):
        # All of one half crosses the bisection: 8 flows on 4 links. In all-to-all, 64 flows on 4 links.
        for pattern, slots in (("complement", 2), ("all-to-all", 16), ("broadcast", 1), ("gather", 15)):
            self.kumosim("route", pattern, "--topology", "mesh:4x4", "--out", "out")
            self.assertEqual((self.summary("out")["slots"], self.summary("out")["lower_bound"]), (slots, slots))
            held = collections.Counter()
            for row in self.table("out/circuits.csv") if pattern != "broadcast" else []:
                path = [int(n) for n in row["path"].split()]
                self.assertEqual((path[0], path[-1]), (int(row["source"]), int(row["destination"])))
                self.assertTrue(all(abs(a % 4 - b % 4) + abs(a // 4 - b // 4) == 1 for a, b in zip(path, path[1:])))
                held.update((a, b, row["slot"]) for a, b in zip(["in"] + path, path + ["out"]))
            self.assertLessEqual(max(held.values(), default=1), 1)

    def test_flow_files_as_people_write_them(self):
        self.write("flows.csv", "\ufeff# traffic\r\nSource;Destination\r\n0;3\r\n\r\n1 , 2  # near\r\n")
        self.kumosim("route", "flows.csv", "--topology", "Mesh:4X1", "--out", "out")
        self.assertEqual([r["path"] for r in self.table("out/circuits.csv")], ["0 1 2 3", "1 2"])

    def test_limits_and_bad_flows_are_named(self):
        def refused(flows, *options):
            return self.kumosim("route", flows, "--topology", "mesh:8x8", *options, status=2)
        self.assertIn("the limit is 3", refused("complement", "--max-slots", 3))
        self.assertIn("only 3 ports", refused("complement", "--ports", 3))
        self.assertIn("at most 64 slots", refused("all-to-all", "--tables", "--policy", "dimension-order"))
        self.assertIn("f:2:1: error: board 64 is not on the fabric", refused(self.write("f", "0 1\n2 64\n")))
        self.assertIn('f:1:1: error: "O" is not a number', refused(self.write("f", "O 1\n2 3\n")))
        self.assertIn("two sources", refused(self.write("f", "0 1 7\n2 3 7\n")))
