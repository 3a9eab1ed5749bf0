"""Holds `optimal` and rounds against brute force, on small random platforms and graphs of tasks."""
import collections
import functools
import itertools
import json
import math
import os
import random

from support import CliTest

SCENARIOS = int(os.environ.get("KUMOSIM_SCENARIOS", 300)) // 5
SITES = ["edge", "metro", "cloud"]
Device = collections.namedtuple("Device", "name site kind memory speed price")
Link = collections.namedtuple("Link", "ends bandwidth latency price")
Outcome = collections.namedtuple("Outcome", "time price uses")


class World:
    """A scenario, and the model's rules for it, written without looking at how the simulator finds its answers."""

    def __init__(self, seed, most_tasks, requests, most_devices=12):
        self.dice = dice = random.Random(seed)
        self.is_graph = dice.random() < 0.3
        self.groups = None
        while not self.groups or sum(group[0] for groups in self.groups.values() for group in groups) > most_devices:
            self.groups = {site: [self.draw_group() for _ in range(dice.choice([1, 1, 2]))] for site in SITES}
        self.devices = [Device(f"{site}/g{number}-{node}/{kind}-0", site, kind, memory, speed, price)
                        for site, groups in self.groups.items()
                        for number, (count, kind, memory, speed, price) in enumerate(groups)
                        for node in range(count)]
        pairs = [("edge", "metro"), ("metro", "cloud")] + [("edge", "cloud")] * self.is_graph
        self.links = [Link(ends, dice.uniform(4, 12), dice.uniform(0.01, 0.3), dice.uniform(0, 50)) for ends in pairs]
        self.applications = {name: self.draw_application(dice.randint(1, most_tasks)) for name in "ab"}
        self.requests = [self.draw_request() for _ in range(requests)]

    @classmethod
    def small(cls, seed, requests):
        """Few devices, so that all arrangements can be tried. A way round is both slower and dearer."""
        world = cls(seed, most_tasks=3, requests=requests, most_devices=4)
        if world.is_graph:
            world.links = [own._replace(latency=0.3 + own.latency, price=(5 + own.price / 20) * own.bandwidth)
                           for own in world.links]
        return world

    def draw_group(self):
        dice = self.dice
        return (dice.choice([1, 2]), dice.choice(["cpu", "gpu"]), dice.randint(5, 12), dice.uniform(0.5, 2),
                dice.uniform(50, 300))

    def draw_application(self, count):
        dice = self.dice
        tasks = [{kind: (dice.randint(1, 5), dice.uniform(0.1, 2))
                  for kind in dice.sample(["cpu", "gpu"], dice.choice([1, 2, 2]))} for _ in range(count)]
        pairs = [("source", 0)] + [(dice.randrange(task), task) for task in range(1, count)]
        extras = [(0, count - 1), (count - 1, "source")]
        pairs += [pair for pair in extras if pair[0] != pair[1] and dice.random() < 0.3]
        flows = [(sender, receiver, dice.uniform(0.1, 2), dice.uniform(1, 4)) for sender, receiver in pairs]
        # Where there are ways round, one flow reserves, so that its path does not depend on an order.
        return tasks, flows[:1] + [(*flow[:2], 0, 0) if self.is_graph else flow for flow in flows[1:]]

    def draw_request(self):
        dice = self.dice
        minimize = dice.choice(["price", "response_time"])
        key, least, most = ("max_response_time", 1, 6) if minimize == "price" else ("max_price", 80, 400)
        limit = {key: dice.uniform(least, most)}
        return {"application": dice.choice("ab"), "minimize": minimize, **(limit if dice.random() < 0.7 else {})}

    def scenario(self, policies):
        def link(own):
            return {"bandwidth": f"{own.bandwidth} MB/s", "latency": f"{own.latency} s", "price": f"{own.price}/month"}

        def application(tasks, flows):
            def name(end):
                return end if end == "source" else f"t{end}"
            return {"tasks": {name(index): {"variants": [{"device": kind, "needs": f"{memory} GB", "time": f"{time} s"}
                                                         for kind, (memory, time) in variants.items()]}
                              for index, variants in enumerate(tasks)},
                    "flows": [{"from": name(sender), "to": name(receiver), "size": f"{size} MB",
                               **({"bandwidth": f"{bandwidth} MB/s"} if bandwidth else {})}
                              for sender, receiver, size, bandwidth in flows]}

        sites = {site: {"nodes": {f"g{number}": {"count": count, "devices": [
            {"kind": kind, "capacity": f"{memory} GB", "speed": speed, "price": f"{price}/month"}]}
            for number, (count, kind, memory, speed, price) in enumerate(groups)}}
            for site, groups in self.groups.items()}
        for own in self.links[:2]:
            sites[own.ends[0]]["uplink"] = {"to": own.ends[1], **link(own)}
        links = [{"from": own.ends[0], "to": own.ends[1], **link(own)} for own in self.links[2:]]
        units = {"max_response_time": " s", "max_price": "/month"}
        requests = [{key: f"{value}{units.get(key, '')}" for key, value in request.items()} | {"source": "edge"}
                    for request in self.requests]
        return {"platform": {"sites": sites, "links": links}, "policies": policies, "output": {"hindsight": True},
                "workload": {"applications": {name: application(*graph) for name, graph in self.applications.items()},
                             "requests": requests}}

    def paths(self, sender, receiver, bandwidth, used):
        """Those that have room, as links with their direction; that of least latency first."""
        if sender == receiver:
            return [[]]
        links = {ends: own for own in self.links for ends in (own.ends, own.ends[::-1])}
        other = next(site for site in SITES if site not in (sender, receiver))
        paths = [[(links[hop], hop) for hop in path]
                 for path in ([(sender, receiver)], [(sender, other), (other, receiver)])
                 if all(hop in links and used[hop] + bandwidth <= links[hop].bandwidth for hop in path)]
        return sorted(paths, key=lambda path: sum(own.latency for own, _ in path))

    def outcome(self, request, devices, used, detour=0):
        """What a request gets with its tasks on these devices, or None if they do not fit or break its limit."""
        tasks, flows = self.applications[request["application"]]
        used = used.copy()
        ends = {}
        price = 0
        for index, device in enumerate(devices):
            used[device] += tasks[index][device.kind][0]
            price += device.price * tasks[index][device.kind][0] / device.memory
            if used[device] > device.memory:
                return None
        arrivals = collections.defaultdict(list)
        for sender in ["source", *range(len(tasks))]:
            is_task = sender != "source"
            own_time = tasks[sender][devices[sender].kind][1] / devices[sender].speed if is_task else 0
            ends[sender] = max(arrivals[sender], default=0) + own_time
            for _, receiver, size, bandwidth in (flow for flow in flows if flow[0] == sender):
                paths = self.paths(*("edge" if end == "source" else devices[end].site for end in (sender, receiver)),
                                   bandwidth, used)[detour if bandwidth else 0:]
                if not paths:
                    return None
                path = paths[0]
                used.update({hop: bandwidth for _, hop in path})
                price += sum(own.price * bandwidth / own.bandwidth for own, _ in path)
                arrivals[receiver].append(ends[sender] + sum(own.latency + size / (bandwidth or 1) for own, _ in path))
        time = max(*ends.values(), *arrivals["source"])
        if time > request.get("max_response_time", math.inf) or price > request.get("max_price", math.inf):
            return None
        return Outcome(time, price, used)

    def outcomes(self, request, used, detour=0):
        tasks, _ = self.applications[request["application"]]
        options = [[device for device in self.devices if device.kind in variants] for variants in tasks]
        return [found for devices in itertools.product(*options)
                if (found := self.outcome(request, devices, used, detour))]

    def best(self, request, used):
        def rank(found):
            return [round(value, 9) for value in (found[request["minimize"] == "price"], found.time, found.price)]
        return min(self.outcomes(request, used), key=rank, default=None)

    def ways(self, request):
        """On an empty platform, over either path."""
        return [found for detour in range(1 + self.is_graph)
                for found in self.outcomes(request, collections.Counter(), detour)]

    def holds(self, used):
        room = {hop: own.bandwidth for own in self.links for hop in (own.ends, own.ends[::-1])}
        return all(amount <= (part.memory if isinstance(part, Device) else room[part]) for part, amount in used.items())

    def all_fit(self, requests):
        ways = sorted((self.ways(request) for request in requests), key=len)

        @functools.cache
        def fit_beside(depth, load):
            if depth == len(ways):
                return True
            together = (collections.Counter(dict(load)) + way.uses for way in ways[depth])
            return any(self.holds(used) and fit_beside(depth + 1, frozenset(used.items())) for used in together)

        return fit_beside(0, frozenset())

    def most(self, requests, value):
        """The greatest sum of value(number, outcome) over all arrangements."""
        ways = [sorted(((value(number, way), way.uses) for way in self.ways(request)), key=lambda way: -way[0])
                for number, request in requests]
        best = -math.inf

        def search(depth, used, total):
            nonlocal best
            if depth == len(ways):
                best = max(best, total)
                return
            for gain, uses in ways[depth]:
                if total + gain + sum(later[0][0] for later in ways[depth + 1:]) > best and self.holds(used + uses):
                    search(depth + 1, used + uses, total + gain)

        search(0, collections.Counter(), 0)
        return best


class BruteForce(CliTest):
    def run_world(self, world, **policies):
        self.kumosim("run", self.write("world.yaml", json.dumps(world.scenario(policies))), "--out", "out")
        return self.table("out/requests.csv")

    def devices_of(self, world, row):
        names = [row["device"]]
        if (self.dir / "out/mappings.csv").exists():
            own = [task for task in self.table("out/mappings.csv") if task["request"] == row["request"]]
            names = [task["device"] for task in sorted(own, key=lambda task: task["task"])]
        return [next(device for device in world.devices if device.name == name) for name in names]

    def check_requests(self, world):
        used = collections.Counter()
        seen = collections.Counter()
        for request, row in zip(world.requests, self.run_world(world)):
            best = world.best(request, used)
            self.assertEqual((row["status"], row["search"]), ("running" if best else "rejected", "complete"))
            if not best:
                seen["rejected"] += 1
                continue
            self.assertAlmostEqual(float(row["initial_response_time_s"]), best.time, 6)
            self.assertAlmostEqual(float(row["initial_price_per_month"]), best.price, 5)
            metric = request["minimize"] == "price"
            alone = world.best(request, collections.Counter())
            self.assertAlmostEqual(float(row["satisfaction"]), min(1, alone[metric] / best[metric]), 6)
            devices = self.devices_of(world, row)
            used = world.outcome(request, devices, used).uses
            seen["split"] += len({device.site for device in devices}) > 1
        return seen

    def test_each_request_gets_its_best(self):
        seen = collections.Counter()
        for seed in range(SCENARIOS):
            with self.subTest(seed=seed):
                seen += self.check_requests(World(seed, most_tasks=4, requests=6))
        self.assertGreater(min(seen["split"], seen["rejected"]), 10)

    def test_a_round_gains_as_much_as_any_arrangement(self):
        gainful = 0
        for seed in range(SCENARIOS):
            with self.subTest(seed=seed):
                world = World.small(seed, requests=4)
                rows = self.run_world(world, placement="random", reconfiguration="satisfaction")
                before = {number: (float(row["initial_response_time_s"]), float(row["initial_price_per_month"]))
                          for number, row in enumerate(rows) if row["status"] == "running"}

                def gain(number, found, before=before):
                    return 2 - found.time / before[number][0] - found.price / before[number][1]

                most = world.most([(number, world.requests[number]) for number in before], gain)
                (only_round,) = self.table("out/rounds.csv")
                self.assertEqual(only_round["status"], "optimal")
                self.assertAlmostEqual(float(only_round["gain"]), most, 6)
                gainful += most > 1e-6
        self.assertGreater(gainful, 10)

    def test_room_is_made_whenever_an_arrangement_holds_all(self):
        seen = collections.Counter()
        for seed in range(SCENARIOS):
            with self.subTest(seed=seed):
                world = World.small(seed, requests=6)
                placed = []
                for request, row in zip(world.requests, self.run_world(world, placement="make-room")):
                    self.assertEqual((row["status"] == "running", row["search"]),
                                     (world.all_fit([*placed, request]), "complete"))
                    placed += [request] * (row["status"] == "running")
                seen["rejected"] += len(world.requests) - len(placed)
                seen["moved"] += self.summary("out")["moved"]
        self.assertGreater(min(seen["moved"], seen["rejected"]), 5)

    def test_hindsight_is_the_most_that_fit_together(self):
        crowded = 0
        for seed in range(SCENARIOS):
            with self.subTest(seed=seed):
                world = World.small(seed, requests=6)
                self.run_world(world)
                most = next(count for count in range(6, -1, -1)
                            if any(map(world.all_fit, itertools.combinations(world.requests, count))))
                self.assertEqual(self.summary("out")["hindsight_max_placed"], most)
                crowded += 0 < most < 6
        self.assertGreater(crowded, 10)
