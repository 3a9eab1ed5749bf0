"""Changes to a scenario that must not change what it gives, or only in a known way."""
import re

NEW_NAMES = {"cloud": "zone", "edge": "middle", "home": "attic", "box": "tin", "board": "card", "weave": "net",
             "alpha": "zulu", "beta": "mike", "gamma": "able", "first": "z", "second": "m", "third": "a",
             "standby": "idle"}
NAME = re.compile(rf"(?<![\w-])({'|'.join(NEW_NAMES)})(?!\w|-[a-z])")
POWER_OF_TIME = {"s": 1, "s/MB": 1, "MB/s": -1}


def with_each_text(value, change):
    if isinstance(value, dict):
        return {change(key): with_each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def renamed(scenario):
    """The new names sort in another order."""
    return with_each_text(scenario, lambda text: NAME.sub(lambda name: NEW_NAMES[name[0]], text))


def slowed(scenario, factor):
    """Everything takes `factor` times as long."""
    def slow(text):
        number, _, unit = text.partition(" ")
        return f"{float(number) * factor ** POWER_OF_TIME[unit]} {unit}" if unit in POWER_OF_TIME else text
    return with_each_text(scenario, slow)


def slowed_summary(summary, factor):
    """The bounded slowdown is left out, since its bound is 10 s at any pace."""
    def power_of_time(key):
        if key.endswith("_per_s"):
            return -1
        return 1 if key.endswith(("_s", "_j")) or key == "total_bill" else 0
    return {key: value and value * factor ** power_of_time(key) for key, value in summary.items()
            if key != "mean_bounded_slowdown"}


def reordered(value, key=""):
    """Reverses every mapping and list, but those whose order has a meaning."""
    keeps_order = key in ("nodes", "devices", "trace", "replicas", "tasks", "flows", "to", "stages")
    if isinstance(value, dict):
        entries = [(name, reordered(item, name)) for name, item in value.items()]
        return dict(entries if keeps_order else reversed(entries))
    if isinstance(value, list):
        items = [reordered(item) for item in value]
        return items if keeps_order else items[::-1]
    return value


def without_shortcuts(scenario):
    return scenario | {"simulation": scenario.get("simulation", {}) | {"shortcuts": False}}


def with_outputs(scenario):
    more = {"invocations": True, "tasks": True, "sample_every": "0.7 s", "lp": True, "allocation": True}
    return scenario | {"output": scenario.get("output", {}) | more}
