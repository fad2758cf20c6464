"""The suite: against the peers, against an earlier release, and with a second family of engines."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from bench import ALONE, Answer, Bench, claim, is_proved, require_consistent
from boards import planted_lights
from timing import Argument, duration, heading, in_turns, ratio, require, row, run_once

# A smaller difference between two releases is the machine's.
NOISE = 1.05


def best_peers(bench: Bench, boards: list[tuple[str, str, Path]]) -> Iterator[Answer]:
    return bench.side_by_side(lambda board: bench.peer("best", board[0], board[2], bench.limit), boards)


def measure_peers(bench: Bench) -> None:
    for (_, name, _), theirs in zip(bench.suite(), best_peers(bench, bench.suite()), strict=True):
        print(f"{name}: {theirs['peer']}, {claim(theirs)}, {duration(theirs['seconds'])}", flush=True)


def against_peers(bench: Bench) -> None:
    heading("The suite", ["board", "optimum", "gridproof", "best peer", "faster by"])
    boards, gains, proofs = bench.suite(), [], []
    answers = [bench.attempt(bench.limit, model, path, *ALONE, repeats=True) for model, _, path in boards]
    for (_, name, _), ours, theirs in zip(boards, answers, best_peers(bench, boards), strict=True):
        require_consistent(name, ours, theirs)
        seconds = ours["seconds"] if is_proved(ours) else bench.limit
        best = f"{theirs['peer']}, {duration(theirs['seconds'])}" if is_proved(theirs) else f"none: {claim(theirs)}"
        row([name, claim(ours), duration(seconds), best, ratio(theirs["seconds"], seconds)])
        gains.append(theirs["seconds"] / seconds)
        proofs.append(is_proved(theirs))
    if gains:
        print(f"\nGeometric mean {geometric_mean(gains):.1f}×, least {min(gains):.1f}×.", end=" ")
        print(f"Proved: gridproof {sum(map(is_proved, answers))}, the peers {sum(proofs)}.")


def seconds_of(command: list[Argument]) -> float:
    return run_once(command).seconds


def against_release(bench: Bench) -> None:
    if not bench.release:
        return print("\nLeft out: the race with an earlier release needs `--release BINARY`.")
    heading("The suite against an earlier release", ["board", "gridproof", "the release", "faster by"])
    gains = {}
    for model, name, path in bench.suite():
        ours = bench.command(model, path, *ALONE, "--time-limit", bench.limit)
        theirs = [bench.release, *ours[1:]]
        first, second = run_once(ours), run_once(theirs)
        require(first.output == second.output or 3 in (first.code, second.code), name)
        turns = min(31, max(3, round(bench.scale / (first.seconds + second.seconds))))
        now, then = in_turns(partial(seconds_of, ours), partial(seconds_of, theirs), turns=turns)
        row([name, duration(now), duration(then), f"{then / now:.2f}×"])
        gains[name] = then / now
    if gains:
        slower = ", ".join(name for name, gain in gains.items() if gain * NOISE < 1) or "none"
        print(f"\nGeometric mean {geometric_mean(gains.values()):.2f}×. More than {NOISE - 1:.0%} slower: {slower}.")


def unproved(bench: Bench) -> None:
    heading("Boards that nobody proves", ["board", "gridproof", "the peers' best value and best bound"])
    boards = [
        ("lights", "planted70-60", planted_lights(60, 60, 0.7, bench.seed)),
        ("knight-domination", "open-20", ["." * 20] * 20),
    ]
    for model, name, board in boards:
        path = bench.write(name, board)
        ours, theirs = bench.attempt(bench.limit, model, path, *ALONE), bench.peer("best", model, path, bench.limit)
        row([f"`{model}/{name}`", claim(ours), claim(theirs)])


def agreement(bench: Bench) -> None:
    heading("The suite with `--require agreed`", ["board", "time", "second family"])
    agreed = 0
    for model, name, path in bench.suite():
        ours = run_once(bench.command(model, path, "--require", "agreed", "--time-limit", bench.limit, form="json"))
        [answer] = ours.answers()
        require(answer["crosscheck"] != "disagreed", name)
        others = [
            each["name"] for each in answer["engines"] if each["family"] != "native" and each["status"] == "optimal"
        ]
        agreed += answer["crosscheck"] == "agreed"
        row([name, duration(ours.seconds), ", ".join(others) or "none"])
    print(f"\nAgreed: {agreed}.")
