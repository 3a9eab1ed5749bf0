"""Splits a model that kumosim wrote in LP format into those that share no variable."""
import re
from pathlib import Path

VARIABLE = r"z_\d+"


def write_parts(model: Path) -> list[Path]:
    objective, rest = model.read_text().split("Subject To")
    rows = re.findall(r"r_\d+:[^=]*= *\S+", rest)
    terms = {name: term for term, name in re.findall(rf"([+-] (?:\S+ )?({VARIABLE}))", objective)}
    parts: list[tuple[set[str], list[str]]] = []
    for row in rows:
        names, own = set(re.findall(VARIABLE, row)), [row]
        for other in [part for part in parts if not part[0].isdisjoint(names)]:
            parts.remove(other)
            names, own = other[0] | names, other[1] + own
        parts.append((names, own))
    paths = [model.with_name(f"part-{number}.lp") for number in range(len(parts))]
    for path, (names, own) in zip(paths, parts):
        ordered = sorted(names)
        path.write_text("\n".join(["Minimize", "obj:", *(terms.get(name, f"+ 0 {name}") for name in ordered),
                                   "Subject To", *own, "Binary", *ordered, "End", ""]))
    return paths
