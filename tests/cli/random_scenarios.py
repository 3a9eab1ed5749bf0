"""Draws valid scenarios that combine the simulator's features. `python3 random_scenarios.py SEED` prints one."""
import json
import random
import sys
from pathlib import Path


class Dice(random.Random):
    """Draws the amounts of a scenario.

    Round amounts make many events coincide. Uneven ones leave no ties, and no distributions either, so that the order
    of the file has nothing to decide.
    """

    def __init__(self, seed, uneven):
        super().__init__(seed)
        self.uneven = uneven

    def chance(self, probability):
        return self.random() < probability

    def number(self, *values):
        return self.choice(values) * (self.uniform(0.8, 1.2) if self.uneven else 1)

    def seconds(self, *values):
        return f"{self.number(*values)} s"

    def duration(self, *values):
        """A time that may be drawn anew each time that it is needed."""
        if self.uneven or self.chance(0.7):
            return self.seconds(*values)
        return {"exponential": self.seconds(*values)}

    def moment(self):
        return self.seconds(*range(1, 50))

    def some(self, probability, **options):
        return {key: value for key, value in options.items() if self.chance(probability)}


def draw_link(dice):
    link = {"bandwidth": f"{dice.number(2, 4, 10)} MB/s", "latency": dice.seconds(0.1, 0.2, 0.5)}
    link |= dice.some(0.25, price=f"{dice.number(10, 30)}/month", duplex="half", efficiency="80%")
    if not dice.uneven and dice.chance(0.4):
        del link["latency"]
    if dice.chance(0.05):
        stages = [{"bandwidth": f"{dice.number(10, 20)} MB/s", "latency": dice.seconds(0.01)} for _ in range(2)]
        link |= {"stages": stages, "block": "0.25 MB", "pipelined": dice.chance(0.5)}
    elif dice.chance(0.25):
        times = sorted(dice.sample(range(1, 60, 3), dice.randint(1, 4)))
        link["trace"] = [{"at": f"{time + dice.number(1)} s", "bandwidth": f"{dice.number(0, 0.5, 1, 5, 20)} MB/s",
                          **dice.some(0.2, latency=dice.seconds(0.1, 1))} for time in times]
    return link


def draw_shared_link(dice):
    """One that may be a fat pipe."""
    return draw_link(dice) | dice.some(0.08, fat_pipe=True)


def draw_access_link(dice, chance_of_wifi):
    link = draw_link(dice)
    return link if "stages" in link else link | dice.some(chance_of_wifi, wifi=True)


def draw_device(dice, kind):
    device = {"kind": kind, "capacity": "4 cores" if kind == "cpu" else "8 GB", "count": dice.choice([1, 1, 2]),
              "sharing": dice.choice(["reserved", "reserved", "time-shared", "exclusive"]),
              "speed": dice.number(0.5, 1, 1, 2), "price": f"{dice.number(100, 200, 400)}/month"}
    device |= dice.some(0.2, slowdown="25%", load_time=dice.seconds(0.5, 2), when_full="wait",
                        bus={"bandwidth": f"{dice.number(8, 20)} MB/s"})
    return device | dice.some(0.5, power={"idle": "10 W", "busy": "110 W"})


def draw_node(dice, most, chance_of_wifi=0.2):
    node = {"count": dice.randint(1, most), "devices": [draw_device(dice, "cpu"), draw_device(dice, "gpu")]}
    node |= dice.some(0.4, nic=draw_access_link(dice, chance_of_wifi), power={"idle": "50 W", "busy": "80 W"})
    return node | dice.some(0.1, rack={"size": 2, "uplink": draw_link(dice)}, software_limit=f"{dice.number(5)} MB/s")


def add_fabric(dice, site):
    topology, boards = dice.choice([("ring:4", 4), ("mesh:3x2", 6), ("ring:6", 6), ("mesh:4x1", 4),
                                    ("torus:2x2x2", 8), ("fat-tree:2x3", 6), ("dragonfly:1x2x3", 6)])
    board = {"kind": "fpga", "price": f"{dice.number(50)}/month", **dice.some(0.4, load_time=dice.seconds(1))}
    site["nodes"]["board"] = {"count": boards, "devices": [board], **dice.some(0.5, nic=draw_link(dice))}
    fabric = {"topology": topology, "members": "board/fpga", "cable": draw_shared_link(dice)}
    if dice.chance(0.5):
        fabric["stdm"] = {"lanes": dice.choice([1, 2]), **dice.some(0.6, slots=dice.choice([2, 4]))}
        fabric["cable"] = {"bandwidth": f"{dice.number(4, 10)} MB/s", "latency": dice.seconds(0.1)}
    site["fabrics"] = {"weave": fabric}


def draw_platform(dice):
    # Wi-Fi must be the first or last hop, so homes that have it get no other links.
    homes_have_wifi = dice.chance(0.2)
    sites = {"cloud": {"nodes": {"box": draw_node(dice, 3)}},
             "edge": {"count": 2, "uplink": {"to": "cloud", **draw_shared_link(dice)},
                      "nodes": {"box": draw_node(dice, 2)}},
             "home": {"count": 2, "uplink": {"to": dice.choice(["edge", "edge-0"] if homes_have_wifi else ["edge"]),
                                             **draw_access_link(dice, 1 if homes_have_wifi else 0)}}}
    if dice.chance(0.6):
        sites["home"]["nodes"] = {"box": draw_node(dice, 1, chance_of_wifi=0)}
    pairs = [("edge-0", "edge-1"), ("edge-0", "cloud"), ("edge-0", "cloud")]
    pairs += [] if homes_have_wifi else [("home-0", "cloud"), ("home-1", "edge-0")]
    links = [{"from": one, "to": other, **draw_link(dice)} for one, other in dice.sample(pairs, dice.randint(1, 3))]
    platform = {"sites": sites, **dice.some(0.4, links=links)}
    if dice.chance(0.35):
        add_fabric(dice, sites["cloud"])
    elif dice.chance(0.12):
        sites["cloud"] = {}
        platform |= {"simgrid": str(Path(__file__).with_name("random_cloud.xml")), **dice.some(0.5, gateway="door"),
                     "hosts": {"box": {"devices": draw_device(dice, "gpu")}}}
    return platform


def draw_variant(dice, kind):
    variant = {"device": kind, "time": dice.duration(0.1, 0.5, 1, 2, 3)}
    if dice.chance(0.2):
        variant["time"] = {"per_input": f"{dice.number(0.5, 1)} s/MB", "plus": dice.seconds(0.1, 1)}
    if kind == "cpu":
        variant |= {"needs": dice.choice(["1 core", "2 cores", "3 cores", "50%"]), **dice.some(0.3, uses="1 core")}
    if kind == "gpu":
        variant |= dice.some(0.85, needs=dice.choice(["2 GB", "3 GB", "5 GB", "25%", "50%"]))
        variant |= dice.some(0.3, uses=dice.choice(["1 GB", "10%"]))
    return variant | dice.some(0.1, load_time=dice.seconds(1, 2))


def draw_task(dice, kinds):
    task = {"variants": [draw_variant(dice, kind) for kind in kinds]}
    batch = {"size": dice.choice([2, 3]), "wait": dice.seconds(0, 0.5, 2), "time_per_item": dice.seconds(0.1)}
    return task | dice.some(0.2, concurrency=dice.choice([1, 2])) | dice.some(0.12, replicas=2, batch=batch)


def draw_flow(dice, sender, receiver, may_reserve):
    size = dice.choice([f"{dice.number(0.1, 1, 2, 5)} MB"] * 4 + [{"per_input": "50%"}, "0 MB"])
    flow = {"from": sender, "to": receiver, "size": size}
    if may_reserve and dice.chance(0.3):
        flow |= {"bandwidth": f"{dice.number(0.5, 1, 2)} MB/s", **dice.some(0.3, forwarding="cut-through")}
    return flow


def draw_collective(dice, sender, receiver):
    pattern = dice.choice(["ring-all-reduce", "tree-all-reduce", "all-gather", "reduce-scatter"])
    return draw_flow(dice, sender, receiver, True) | {"pattern": pattern}


def draw_graph(dice, has_fabric, has_origins):
    is_on_fabric = has_fabric and dice.chance(0.6)
    names = ["first", "second", "third"][:dice.choice([2, 3] if is_on_fabric else [1, 1, 1, 2, 2, 3])]
    choices = [["fpga"]] if is_on_fabric else [["cpu"], ["gpu"], ["cpu", "gpu"]]
    tasks = {name: draw_task(dice, dice.choice(choices)) for name in names}
    if not is_on_fabric and not has_origins and dice.chance(0.25):
        tasks["first"]["at"] = "source"
    flows = [draw_flow(dice, dice.choice(names[:index]), name, True) for index, name in enumerate(names) if index > 0]
    if len(names) == 3 and dice.chance(0.3):
        flows = [draw_flow(dice, "first", ["second", "third"], True)]
    elif len(names) == 2 and dice.chance(0.3):
        parts = 2 if is_on_fabric else 3
        for task in tasks.values():
            task |= {"replicas": parts, **dice.some(0.3, spread=True)}
        flows[0]["pattern"] = "all-to-all"
        if dice.chance(0.4):
            flows[0] = draw_collective(dice, "first", "second")
    elif len(names) == 1 and dice.chance(0.15):
        tasks["first"] |= {"replicas": dice.choice([2, 3]), **dice.some(0.7, spread=True)}
        flows += [draw_collective(dice, "first", "first") for _ in range(dice.choice([1, 1, 2]))]
    elif len(names) > 1 and not is_on_fabric and dice.chance(0.2):
        tasks["second"] |= {"with": "first", "replicas": tasks["first"].get("replicas", 1)}
    if dice.chance(0.85):
        flows.append(draw_flow(dice, "source", "first", not has_origins))
    if dice.chance(0.5):
        flows.append(draw_flow(dice, names[-1], "source", not has_origins))
    if dice.chance(0.3 if is_on_fabric else 0.05):
        tasks["standby"] = {"variants": tasks["first"]["variants"], "spare": True}
    repeat = dice.choice([3, {"tasks": dice.choice(names), "times": 2}, {"tasks": names[:2], "times": 3}])
    return {"tasks": tasks, "flows": flows, **dice.some(0.15, repeat=repeat)}


def draw_invocations(dice, has_origins):
    pace = dice.choice([{"every": dice.duration(0.5, 1, 2, 5)}, {"every": dice.duration(1, 3)}, {},
                        {"clients": dice.randint(1, 3), "think": dice.duration(0.5, 1)}])
    invocations = pace | {"count": dice.randint(1, 20 if pace else 5)} | dice.some(0.2, start=dice.seconds(1, 5))
    return invocations | ({"from": dice.choice(["home", "edge", "site", "group"])} if has_origins else {})


def draw_application(dice, has_fabric, has_origins):
    application = draw_graph(dice, has_fabric, has_origins)
    application |= {"input": f"{dice.number(1, 2)} MB", "invocations": draw_invocations(dice, has_origins)}
    application |= dice.some(0.5, workers=dice.choice([2, 3, "unlimited"]), retries=dice.choice([1, 3]))
    application |= dice.some(0.15, queue=dice.choice([0, 1, 3]))
    if dice.chance(0.35):
        application["replicas"] = dice.choice([2, 2, 3, ["edge", "cloud"]])
        application["dispatch"] = dice.choice(["round-robin", "least-loaded", "earliest-finish"])
    if dice.chance(0.5):
        application |= {"state": f"{dice.number(1, 5, 20)} MB", **dice.some(0.6, downtime=dice.seconds(0.5, 2))}
    return application


def draw_requests(dice, application):
    sources = ["home-0", "home-1"] * 3 + ["edge-1", "edge-0/box-0"]
    stream = {"application": application, "source": dice.choice(sources),
              "count": dice.randint(1, 5), "every": dice.duration(1, 2, 5), "start": dice.seconds(0.1, 1, 2, 10),
              "minimize": dice.choice(["price", "response_time"])}
    lifetimes = [dice.duration(5, 10, 20, 40), dice.seconds(0, 15, 15), "until-done"]
    stream |= dice.some(0.7, lifetime=dice.choice(lifetimes))
    stream |= dice.some(0.05, pin="cloud")
    return stream | dice.some(0.15, max_response_time=dice.seconds(3, 5, 8), estimate_factor=dice.choice([0.5, 2]),
                              max_price=f"{dice.number(200, 400)}/month")


def draw_workload(dice, has_fabric):
    has_origins = not dice.uneven and dice.chance(0.2)
    names = ["alpha", "beta", "gamma"][:dice.randint(1, 3)]
    applications = {name: draw_application(dice, has_fabric, has_origins) for name in names}
    if len(names) > 1 and dice.chance(0.3):
        applications["alpha"]["fallback"] = "beta"
    places = ["home-0", "home-1", "edge-1", "edge-0"]
    moves = [dict(zip(("from", "to"), dice.sample(places, 2)), at=dice.moment()) for _ in range(dice.randint(1, 4))]
    return {"applications": applications, "requests": [draw_requests(dice, name) for name in names],
            **dice.some(0.35, source_moves=moves)}


def draw_policies(dice):
    placements = ["optimal", "optimal", "nearest", "cloud-first", "best-fit", "make-room"]
    triggers = [{"period": dice.seconds(3, 5, 10)}, {"every": 2}, {"when": ["departure", "failure", "rejection"]}]
    return {"placement": dice.choice(placements + ([] if dice.uneven else ["random"])),
            "queue": dice.choice(["reject", "reject", "fcfs", "easy", "conservative"]),
            **dice.some(0.3, mapping=dice.choice(["best-fit", "compact", "min-hops", "path"])),
            **dice.some(0.5, reconfiguration={"name": dice.choice(["satisfaction", "satisfaction", "no-harm"]),
                                              **dice.choice(triggers)})}


def draw_failure(dice, platform):
    parts = ["cloud", "cloud/box-0", "cloud/box-0/gpu", "cloud/box/cpu", "edge-0", "edge-0/box-0", "edge-1/box-0/gpu",
             "edge-0/box-0/cpu", "edge-0/uplink", "edge/uplink", "home-0/uplink", "home-1"]
    if "simgrid" in platform:
        parts += ["cloud/box_link_1", "cloud/box_backbone"] * 2
    for fabric in platform["sites"]["cloud"].get("fabrics", {}).values():
        has_switches = fabric["topology"].startswith(("fat-tree", "dragonfly"))
        parts += ["cloud/board-0", "cloud/board-1/fpga", "cloud/board-2/fpga"] * 2
        parts += ["cloud/weave/switch-6", "cloud/weave/switch-9"] if has_switches else ["cloud/weave/0-1"] * 2
    failure = {"parts": dice.choice(parts), "repair": dice.duration(1, 2, 5, 10)}
    if dice.chance(0.03):
        failure["repair"] = "0 s"
    if not dice.uneven and dice.chance(0.25):
        return failure | {"mtbf": dice.seconds(20, 50)}
    if dice.chance(0.2):
        del failure["repair"]
    return failure | {"at": dice.moment()}


def add_choices(dice, scenario):
    """Unlike devices at one site, and what limits or follows the choice of a place for each task."""
    if dice.chance(0.25):
        scenario["platform"]["sites"]["edge"]["nodes"]["other"] = draw_node(dice, 2)
    for application in scenario["workload"]["applications"].values():
        application |= dice.some(0.25, one_site=True)
        for task in application["tasks"].values():
            task |= dice.some(0.25, state=f"{dice.number(1, 4)} MB")
    scenario["policies"] |= dice.some(0.12, placement="edge-ward")
    scenario["output"] = dice.some(0.2, hindsight=True)


def add_jobs(dice, scenario):
    """Jobs among the leases, and who comes first."""
    if not dice.chance(0.45):
        return
    streams = scenario["workload"]["requests"]
    streams += [draw_requests(dice, dice.choice(list(scenario["workload"]["applications"])))
                for _ in range(dice.randint(1, 3))]
    for stream in streams:
        if dice.chance(0.6):
            stream.pop("lifetime", None)
            stream["run_time"] = dice.choice([dice.duration(2, 5, 10, 20), dice.seconds(0, 8, 8, 8)])
            stream |= dice.some(0.4, checkpoint=dice.seconds(0, 1, 3), estimate_factor=dice.choice([0.6, 1.5, 3]))
        stream |= dice.some(0.6, priority=dice.randint(-1, 2), user=dice.choice(["ann", "bo"]))
        stream |= dice.some(0.25, overrun=dice.choice(["killed", "foreseen"]))
    orders = ["priority", "shortest-first", {"name": "fair-share", "half_life": dice.seconds(10, 100)}]
    scenario["policies"] |= dice.some(0.5, queue_order=dice.choice(orders), preemption=dice.choice(["requeue", "drop"]))
    scenario["policies"] |= dice.some(0.2, mapping=dice.choice(["pack"] + ([] if dice.uneven else ["fgd"])))
    scenario["policies"] |= dice.some(0.1, reconfiguration={"name": "defragment", "every": 2})


def draw_scenario(seed):
    """Odd seeds give uneven amounts."""
    dice = Dice(seed, uneven=seed % 2 == 1)
    platform = draw_platform(dice)
    has_fabric = "fabrics" in platform["sites"]["cloud"]
    scenario = {"seed": seed, "platform": platform, "workload": draw_workload(dice, has_fabric),
                "policies": draw_policies(dice),
                "failures": [draw_failure(dice, platform) for _ in range(dice.choice([0, 1, 2, 4]))],
                "simulation": dice.some(0.5, duration=dice.seconds(20, 40, 60), warm_up=dice.seconds(2, 5, 10))
                | dice.some(0.15, network="tcp")}
    add_choices(dice, scenario)
    add_jobs(dice, scenario)
    return scenario


if __name__ == "__main__":
    print(json.dumps(draw_scenario(int(sys.argv[1])), indent=1))
