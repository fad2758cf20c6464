"""gridproof against itself: how far it gets, whether `auto` misses a faster engine, and what a second thread adds."""

from itertools import product
from statistics import geometric_mean

from bench import ALONE, Answer, Bench, claim, is_proved, require_consistent
from cases import Case, baseline, require_same
from timing import duration, heading, row

RIVALS = ["matching", "dp", "backtrack"]
# A model, a side, and the optimum that the OEIS gives.
GOALS = [
    ("grid-domination", 20, 92),
    ("knight-domination", 18, 52),
    ("peaceable-queens", 10, 14),
    ("still-life", 12, 76),
    ("no-three-adjacent", 12, 74),
    ("gardner-queens", 11, 12),
    ("connected-domination", 10, 39),
    ("snake", 10, 64),
]
# `auto` may take this many times as long as the fastest other engine, and this much more.
FACTOR, ALLOWANCE = 3, 0.05


def published(optimum: int) -> Answer:
    return {"status": "optimal", "value": optimum, "bound": optimum}


def reach(bench: Bench) -> None:
    limit, goals = 60 * bench.scale, [goal for goal in GOALS if bench.wants(goal[0])]
    heading(f"Proved in {duration(limit)}", ["model", "side", "optimum", "gridproof"])
    answers = bench.side_by_side(lambda goal: bench.attempt(limit, goal[0], "--size", goal[1], *ALONE), goals)
    for (model, side, optimum), ours in zip(goals, answers, strict=True):
        require_consistent(model, ours, published(optimum))
        row([f"`{model}`", side, optimum, duration(ours["seconds"]) if is_proved(ours) else f"no: {claim(ours)}"])


def auto(bench: Bench) -> None:
    """A rival gets only the time in which it would make `auto` miss its aim."""
    binaries = {"": bench.binary} | ({"the release's ": bench.release} if bench.release else {})
    base = baseline(bench)

    def race(case: Case) -> tuple[str | None, float]:
        fastest, to_beat = None, (base[case]["seconds"] - ALLOWANCE) / FACTOR
        for (whose, binary), rival in product(binaries.items(), RIVALS) if to_beat > 0.002 else []:
            theirs = case.attempt(binary, to_beat, rival)
            require_same(case, base[case], theirs)
            if theirs["done"] and theirs["seconds"] < to_beat:
                fastest, to_beat = f"{whose}`{rival}`", theirs["seconds"]
        return fastest, to_beat

    heading("`auto` against the other native engines: its losses", ["case", "`auto`", "fastest other engine"])
    losses = 0
    for case, (fastest, seconds) in zip(base, bench.side_by_side(race, base), strict=True):
        if fastest:
            losses += 1
            time = duration(base[case]["seconds"]) if base[case]["done"] else "not proved"
            row([f"`{case.name}`", time, f"{fastest}, {duration(seconds)}"])
    print(f"\n`auto` is within {FACTOR}× plus {duration(ALLOWANCE)} on {len(base) - losses} of {len(base)} cases.")


def threads(bench: Bench) -> None:
    heading("Threads, where one takes over a second", ["case", "one thread", "two threads", "faster by"])
    gains = []
    for case, answer in baseline(bench).items():
        if answer["done"] and answer["seconds"] > bench.scale and case.group not in ("programs", "counts"):
            one, two = (case.attempt(bench.binary, bench.limit, threads=count) for count in (1, 2))
            require_same(case, one, two)
            gains.append(one["seconds"] / two["seconds"])
            row([f"`{case.name}`", duration(one["seconds"]), duration(two["seconds"]), f"{gains[-1]:.2f}×"])
    print(f"\nGeometric mean {geometric_mean(gains or [1]):.2f}×.")
