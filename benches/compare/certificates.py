"""What it takes to write and to check certificates: the tables of docs/certificates.md."""

import json
import os
import subprocess
from collections import Counter
from statistics import median

from bench import ALONE, SHARED, Answer, Bench, is_proved, is_there
from cases import programs
from timing import Argument, duration, heading, ratio, require, row, run_once

UNCERTIFIED = SHARED / "faults/uncertified"
LARGEST_SIDE = 200
QUICK = 1.0


def default_check(bench: Bench) -> None:
    """`solve` without a flag but for one thread, and with nothing on the PATH."""
    heading("Checked by default", ["board", "check", "time"])
    path, checks = os.environ["PATH"], Counter[str]()
    os.environ["PATH"] = ""
    try:
        for model, name, board in bench.suite():
            ended = run_once(bench.command(model, board, "--threads", 1, form="json"))
            require(ended.code == 0, f"{name} ends with {ended.code}")
            checks[check := ended.answers()[0]["check"] or "none"] += 1
            row([name, check, duration(ended.seconds)])
    finally:
        os.environ["PATH"] = path
    row(["all", ", ".join(f"{count} {check}" for check, count in checks.most_common()), ""])


def certify(bench: Bench, limit: float, puzzle: list[Argument], solved: Answer) -> Answer | None:
    """Solving, writing and checking in one process, unless that takes longer than the limit."""
    ended = run_once(bench.command(*puzzle, *ALONE, "--require", "certified", "--time-limit", limit, form="json"))
    answer = ended.answers()[0]
    if not answer["certified"]:
        require(ended.seconds >= limit or "memory" in ended.errors, f"{puzzle}: {ended.errors}")
        return None
    require(answer["value"] == solved["value"], f"{puzzle}: two values")
    return {"seconds": ended.seconds, "bytes": answer["engines"][0]["stats"]["proof bytes"]}


def solve(bench: Bench, limit: float, puzzle: list[Argument]) -> Answer | None:
    ended = run_once(bench.command(*puzzle, *ALONE, "--time-limit", limit, form="json"))
    answer = json.loads(ended.output) if ended.code == 0 else None
    return answer | {"seconds": ended.seconds} if answer and is_proved(answer) else None


def largest_side(bench: Bench, model: Argument) -> tuple[list[Argument], Answer] | None:
    """By bisection between the sides that doubling finds. None for a model that has no blank board."""
    best, proved, failed = None, 0, LARGEST_SIDE + 1
    while failed - proved > 1:
        side = min(max(2 * proved, 6), LARGEST_SIDE) if failed > LARGEST_SIDE else (proved + failed) // 2
        puzzle: list[Argument] = [model, "--size", side]
        if answer := solve(bench, QUICK, puzzle):
            best, proved = (puzzle, answer), side
        else:
            failed = side
    return best


def prover(answer: Answer) -> str:
    names = [name for name in answer["engines"][0]["stats"] if name.startswith("bound by ")]
    return ", ".join(f"`{name.removeprefix('bound by ')}`" for name in names)


def models(bench: Bench) -> None:
    listed = subprocess.check_output([bench.binary, "models"], text=True)
    files = sorted(UNCERTIFIED.iterdir()) if is_there(UNCERTIFIED) else []
    sources: dict[str, Argument] = {line.split()[0]: line.split()[0] for line in listed.splitlines()}
    sources |= {file.name: file for file in files}

    def measure(name: str) -> tuple[str, Answer, Answer | None] | None:
        if name.endswith(".opb"):
            puzzle: list[Argument] = ["--program", sources[name]]
            solved = solve(bench, 60, puzzle)
        else:
            puzzle, solved = largest_side(bench, sources[name]) or ([], None)
        label = f"`{name}`" + (f" {puzzle[-1]}" if "--size" in puzzle else "")
        return (label, solved, certify(bench, 60 * bench.scale, puzzle, solved)) if solved else None

    heading("Models", ["model and side", "bound by", "solving", "certified in", "that is", "proof"])
    factors = []
    for label, solved, checked in filter(None, bench.side_by_side(measure, filter(bench.wants, sources))):
        factors.append(checked["seconds"] / solved["seconds"] if checked else float("inf"))
        cost = (
            [duration(checked["seconds"]), ratio(factors[-1], 1), f"{checked['bytes'] / 1e6:,.1f} MB"]
            if checked
            else ["no", "", ""]
        )
        row([label, prover(solved), duration(solved["seconds"]), *cost])
    if factors:
        row(
            [
                f"all {len(factors)}",
                "",
                "",
                sum(it < float("inf") for it in factors),
                f"median {ratio(median(factors), 1)}",
                "",
            ]
        )


def outside_programs(bench: Bench) -> None:
    def measure(puzzle: list[Argument]) -> tuple[Answer, Answer | None] | None:
        solved = solve(bench, 5, puzzle)
        return (solved, certify(bench, 120 * bench.scale, puzzle, solved)) if solved else None

    cases = [case for case in programs(bench) if bench.wants(case.name)]
    results = zip(cases, bench.side_by_side(measure, [list(case.arguments[1:]) for case in cases]), strict=True)
    heading("Outside programs, those that take over 10 s", ["file", "bound by", "solving", "certified in"])
    times = []
    for case, (solved, checked) in ((case, result) for case, result in results if result):
        times.append(checked["seconds"] if checked else float("inf"))
        if times[-1] > 10:
            row(
                [
                    f"`{case.name}`",
                    prover(solved),
                    duration(solved["seconds"]),
                    duration(times[-1]) if checked else "no",
                ]
            )
    if times:
        row(
            [f"all {len(times)}", "", "", f"{sum(it < float('inf') for it in times)}, median {duration(median(times))}"]
        )
