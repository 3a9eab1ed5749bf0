"""The built-in `optimal` placement, in Python."""
from kumosim import Candidate, Request, serve


def place(request: Request, candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda c: (c["overloaded"], c["objective"], c["response_time_s"], c["price_per_month"]))


serve(place)
