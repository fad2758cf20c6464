"""The suite: against the peers, against an earlier release, and with a second family of engines."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from bench import ALONE, Answer, Bench, claim, is_proved, require_consistent
from boards import planted_lights
from cases import baseline, require_same
from timing import duration, heading, ratio, require, row, run_once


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


def against_release(bench: Bench) -> None:
    if not bench.release:
        return print("\nLeft out: the race with an earlier release needs `--release BINARY`.")
    heading("Against an earlier release", ["work", "cases", "proved", "by the release", "lost", "faster by"])
    groups: dict[str, list[tuple[bool, bool, float]]] = defaultdict(list)
    for case, first in baseline(bench).items():
        theirs = case.attempt(bench.release, 5 * bench.scale)
        ours = case.attempt(bench.binary, 5 * bench.scale) if first["done"] else first
        require_same(case, ours, theirs)
        groups[case.group].append((ours["done"], theirs["done"], theirs["seconds"] / ours["seconds"]))
    for group, results in groups.items():
        now, then, gains = zip(*results, strict=True)
        lost = sum(before and not after for after, before, _ in results)
        row([group, len(results), sum(now), sum(then), lost, f"{geometric_mean(gains):.2f}×"])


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
