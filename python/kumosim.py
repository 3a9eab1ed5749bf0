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
    overloaded: bool


class Target(TypedDict):
    request: Request
    current: Candidate
    candidates: list[Candidate]


Place = Callable[[Request, list[Candidate]], Candidate | Literal["wait", "reject"]]
Reconfigure = Callable[[list[Target]], Iterable[tuple[Target, Candidate]]]


def _position(choice: Candidate, offered: list[Candidate]) -> int:
    """Of the candidate itself, or else of one that it is a copy of, perhaps with keys of the policy's own."""
    for index, candidate in enumerate(offered):
        if candidate is choice:
            return index
    for index, candidate in enumerate(offered):
        if isinstance(choice, dict) and candidate.items() <= choice.items():
            return index
    raise ValueError(f"the policy chose {choice!r}, which is not among the candidates that it was offered")


def _placement(place: Place, message: dict[str, Any]) -> dict[str, Any]:
    offered = list(message["candidates"])  # the policy may sort or change its own list
    choice = place(message["request"], message["candidates"])
    return {choice: True} if isinstance(choice, str) else {"place": _position(choice, offered)}


def _moves(reconfigure: Reconfigure, message: dict[str, Any], if_room: bool) -> dict[str, Any]:
    offered = {target["request"]["id"]: list(target["candidates"]) for target in message["targets"]}
    moves = []
    for target, to in reconfigure(message["targets"]):
        request = target["request"]["id"]
        moves.append({"request": request, "place": _position(to, offered[request]), "if_room": if_room})
    return {"moves": moves}


def serve(place: Place | None = None, reconfigure: Reconfigure | None = None, if_room: bool = False) -> None:
    """Answer kumosim until the run ends. What the policy prints goes to standard error.

    With if_room, a move that no longer fits after those before it is dropped rather than being an error.
    kumosim waits for what the program does afterwards, for as long as its timeout.
    """
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            if message["protocol"] != PROTOCOL:
                sys.exit(f"this module speaks protocol {PROTOCOL}, not {message['protocol']}")
            continue
        if message["type"] == "place" and place:
            answer = _placement(place, message)
        elif message["type"] == "reconfigure" and reconfigure:
            answer = _moves(reconfigure, message, if_room)
        else:
            sys.exit(f"serve() was given no {message['type']} function")
        answers.write(json.dumps(answer) + "\n")
        answers.flush()
