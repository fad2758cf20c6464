"""The research models, at the largest side that CP-SAT, SCIP or HiGHS proves on our export, and four sides further."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from bench import ALONE, SHARED, Answer, Bench, claim, is_proved, require_consistent
from timing import duration, heading, note, ratio, require, row, run_once

PEERS = ["cpsat-lp", "scip", "highs"]
# Where the search for each model's largest side begins. A guess that is too low costs less time than one too high.
GUESSES = {
    "connected-domination": 5,
    "costas": 11,
    "gardner-queens": 7,
    "hexagon-rooks": 12,
    "no-square": 6,
    "no-three-adjacent": 7,
    "no-three-in-line": 10,
    "snake": 5,
    "still-life": 7,
    "zarankiewicz": 5,
}
FURTHER = 4


def source(model: str) -> str | Path:
    """The model as ../shared has it, or else the embedded one."""
    path = SHARED / f"models/research/{model}.gp"
    return path if path.exists() else model


@dataclass
class Reach:
    """How far the best peer gets on a model."""

    model: str
    side: int
    proof: Answer
    further: Answer


def ask(bench: Bench, peer: str, model: str, side: int, limit: float) -> Answer:
    path = bench.folder / f"{model}-{side}.opb"
    if not path.exists():
        ended = run_once([bench.binary, "export", source(model), "--size", side, "--to", "opb"])
        require(ended.code == 0, f"the export of {model} {side}")
        path.write_text(ended.output)
    answer = bench.peer(peer, "opb", path, limit)
    note(f"{model} {side}, {peer}: {claim(answer)}, {duration(answer['seconds'])}")
    return answer


def peers_reach(bench: Bench, model: str) -> Reach:
    """A peer is dropped at the first side that it misses, and gets no longer than the fastest proof of a side."""

    missed: dict[str, int] = {}

    def proof(peer: str, side: int, limit: float = bench.limit) -> Answer | None:
        if side >= missed.get(peer, math.inf):
            return None
        answer = ask(bench, peer, model, side, limit)
        if is_proved(answer) and answer["seconds"] <= limit:
            return answer
        missed[peer] = side
        return None

    side = GUESSES[model]
    while not (best := proof(PEERS[0], side)):
        require(side > 1, f"{PEERS[0]} proves no side of {model}")
        side -= 1
    for peer in PEERS:
        while larger := proof(peer, side + 1):
            side, best = side + 1, larger
    for peer in PEERS:
        if peer != best["peer"]:
            best = proof(peer, side, best["seconds"]) or best
    return Reach(model, side, best, ask(bench, best["peer"], model, side + FURTHER, bench.limit))


def measure_peers(bench: Bench) -> list[Reach]:
    return list(bench.side_by_side(partial(peers_reach, bench), filter(bench.wants, GUESSES)))


def shortfalls(ours: Answer, theirs: Answer) -> list[str]:
    """Where the peer is ahead. Its bound is rounded to a whole number in its favour."""
    sign = -1 if theirs.get("maximize") else 1

    def cost(number: float | None, missing: float) -> float:
        return missing if number is None else math.ceil(sign * number - 1e-6)

    is_behind = {
        "value": cost(ours["value"], math.inf) > cost(theirs["value"], math.inf),
        "bound": not is_proved(ours) and cost(ours["bound"], -math.inf) < cost(theirs["bound"], -math.inf),
    }
    return [end for end, behind in is_behind.items() if behind]


def research(bench: Bench) -> None:
    reaches, gains = measure_peers(bench), {}
    heading("Research models", ["model", "side", "optimum", "gridproof", "best peer", "faster by"])
    for reach in reaches:
        theirs = reach.proof
        ours = bench.attempt(bench.limit, source(reach.model), "--size", reach.side, *ALONE, repeats=True)
        require_consistent(reach.model, ours, theirs)
        seconds = ours["seconds"] if is_proved(ours) else bench.limit
        gains[reach.model] = theirs["seconds"] / seconds
        time = duration(seconds) if is_proved(ours) else f"not proved: {claim(ours)}"
        best = f"{theirs['peer']}, {duration(theirs['seconds'])}"
        row([f"`{reach.model}`", reach.side, claim(theirs), time, best, ratio(theirs["seconds"], seconds)])
    if gains:
        slower = ", ".join(f"`{model}`" for model, gain in gains.items() if gain < 1) or "none"
        print(f"\nGeometric mean {geometric_mean(gains.values()):.1f}×. Slower on: {slower}.")

    def go_further(reach: Reach) -> Answer:
        return bench.attempt(bench.limit, source(reach.model), "--size", reach.side + FURTHER, *ALONE)

    heading(f"Four sides further, after {duration(bench.limit)}", ["model", "side", "gridproof", "that peer", "worse"])
    for reach, ours in zip(reaches, bench.side_by_side(go_further, reaches), strict=True):
        require_consistent(reach.model, ours, reach.further)
        own = claim(ours) + (f", proved in {duration(ours['seconds'])}" if is_proved(ours) else "")
        theirs = reach.further
        worse = " and ".join(shortfalls(ours, theirs))
        row([f"`{reach.model}`", reach.side + FURTHER, own, f"{reach.proof['peer']}: {claim(theirs)}", worse])
