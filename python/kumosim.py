"""Write kumosim placement and reconfiguration policies in Python. The protocol is in docs/writing-policies.md."""
import json
import sys
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict

PROTOCOL = 1


class Request(TypedDict):
    id: int
    application: str
    source: str
    minimize: str
    max_response_time_s: float | None
    max_price_per_month: float | None
    estimate_s: float | None


class Candidate(TypedDict):
    site: str
    tier: str
    device: str
    hops: int
    response_time_s: float
    price_per_month: float
    energy_j: float
    objective: float
    free_share: float


class Target(TypedDict):
    request: Request
    current: Candidate
    candidates: list[Candidate]


Place = Callable[[Request, list[Candidate]], Candidate | Literal["wait", "reject"]]
Reconfigure = Callable[[list[Target]], Iterable[tuple[Target, Candidate]]]


def serve(place: Place | None = None, reconfigure: Reconfigure | None = None, if_room: bool = False) -> None:
    """Answer kumosim until the run ends. What the policy prints goes to standard error.

    With if_room, a move that no longer fits after those before it is dropped rather than being an error.
    """
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        message = json.loads(line)
        answer: dict[str, Any]
        if message["type"] == "hello":
            if message["protocol"] != PROTOCOL:
                sys.exit(f"this module speaks protocol {PROTOCOL}, not {message['protocol']}")
            continue
        if message["type"] == "place" and place:
            choice = place(message["request"], message["candidates"])
            answer = {choice: True} if isinstance(choice, str) else {"place": message["candidates"].index(choice)}
        elif message["type"] == "reconfigure" and reconfigure:
            answer = {"moves": [
                {"request": target["request"]["id"], "place": target["candidates"].index(to), "if_room": if_room}
                for target, to in reconfigure(message["targets"])]}
        else:
            sys.exit(f"serve() was given no {message['type']} function")
        answers.write(json.dumps(answer) + "\n")
        answers.flush()
