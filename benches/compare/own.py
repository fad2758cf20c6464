"""gridproof against itself: how far it gets, whether `auto` misses a faster engine, and what a second thread adds."""

from collections.abc import Iterator
from functools import partial

from bench import ALONE, SHARED, Answer, Bench, claim, is_proved, require_consistent
from pencil import large_puzzles
from research import GUESSES, source
from timing import Argument, duration, heading, in_turns, ratio, require, row, run_once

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


def all_boards(bench: Bench) -> Iterator[tuple[str, list[Argument]]]:
    for model, name, path in bench.suite():
        yield name, [model, path]
    for kind, paths in large_puzzles(bench).items():
        for path in paths:
            yield f"`{kind}/{path.stem}`", [kind, path]
    for model, side in (GUESSES | {"pentominoes": 8}).items():
        if bench.wants(model):
            yield f"`{model}` {side}", [source(model), "--size", side]
    sight = [SHARED / "faults/sight.gp", SHARED / "data/pencil/buraitoraito-08jp8_15x15.txt"]
    if bench.wants("sight") and all(path.exists() for path in sight):
        yield "`sight.gp`", list(sight)


def auto(bench: Bench) -> None:
    """A rival gets only the time in which it would make `auto` miss its aim."""
    built_in = run_once([bench.binary, "engines"]).output.split("\n\n")[0].splitlines()[1:]
    rivals = [name for name in (line.split()[0] for line in built_in) if name != "auto"]

    def race(board: tuple[str, list[Argument]]) -> tuple[str, Answer, str | None, float]:
        name, arguments = board
        ours, fastest = bench.attempt(bench.limit, *arguments, *ALONE), None
        to_beat = (ours["seconds"] - ALLOWANCE) / FACTOR
        for rival in rivals if to_beat > 0 else []:
            theirs = bench.attempt(max(to_beat, 0.001), *arguments, "--engine", rival, "--threads", 1)
            require_consistent(name, ours, theirs)
            if is_proved(theirs) and theirs["seconds"] < to_beat:
                fastest, to_beat = rival, theirs["seconds"]
        return name, ours, fastest, to_beat

    heading("`auto` against our other engines: its losses", ["board", "`auto`", "fastest other engine", "slower by"])
    boards, losses = list(all_boards(bench)), 0
    for name, ours, fastest, seconds in bench.side_by_side(race, boards):
        losses += fastest is not None
        time = duration(ours["seconds"]) if is_proved(ours) else "not proved"
        if fastest:
            row([name, time, f"`{fastest}`, {duration(seconds)}", ratio(ours["seconds"], seconds)])
        elif not is_proved(ours):
            row([name, time, f"none in {duration(seconds)}", ""])
    print(f"\n`auto` is within {FACTOR}× plus {duration(ALLOWANCE)} on {len(boards) - losses} of {len(boards)} boards.")


def threads(bench: Bench) -> None:
    side, optimum, limit = 18, 76, 60 * bench.scale
    heading("Threads", ["board", "one thread", "two threads", "faster by"])
    missed = []

    def seconds_on(count: int) -> float:
        ours = bench.attempt(limit, "grid-domination", "--size", side, "--engine", "auto", "--threads", count)
        require(not is_proved(ours) or ours["value"] == optimum, f"grid domination {side}")
        missed.append(not is_proved(ours))
        return float(ours["seconds"])

    one, two = seconds_on(1), seconds_on(2)
    if one + two < limit / 4:
        one, two = in_turns(partial(seconds_on, 1), partial(seconds_on, 2), turns=3)
    gain = "not proved" if any(missed) else f"{one / two:.2f}×"
    row([f"`grid-domination` {side}", duration(one), duration(two), gain])
