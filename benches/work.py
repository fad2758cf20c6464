#!/usr/bin/env python3
"""What `--work` costs, what a second worker gains, and a replay of the subproblems on many workers.

    benches/work.py target/release/gridproof [--board 'MODEL --size N'] [--write docs/long-runs.md]

It needs two idle cores, and takes about eight times as long as the board does. It exits with 1 if a target is missed.
"""

import argparse
import heapq
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_OVERHEAD = 1.3
LEAST_SPEED_UP = 1.7
ROUNDS = 3
REPLAYED_WORKERS = (2, 10, 100, 1000)


def solve(binary, board, threads, *options):
    """The seconds that a proof took, and the answer."""
    command = [binary, "solve", *shlex.split(board), "--engine", "auto", "--format", "json"]
    started = time.monotonic()
    ended = subprocess.run([*command, "--threads", str(threads), *options], stdout=subprocess.PIPE, check=True)
    seconds = time.monotonic() - started
    print(f"{seconds:6.1f} s  --threads {threads} {' '.join(options)}", file=sys.stderr)
    return seconds, json.loads(ended.stdout)


def median_run(runs):
    return sorted(runs, key=lambda run: run[0])[len(runs) // 2]


def read_attempts(folder):
    """For each subproblem, the seconds of each attempt with the pieces that it was first split into."""
    attempts = {}
    (journal,) = Path(folder).glob("board-1/optimum-*/results.jsonl")
    for line in journal.read_text().splitlines():
        fact = json.loads(line)["fact"]
        if fact.get("claims"):
            cube = tuple(fact["cube"])
            earlier = attempts.setdefault(cube, [])
            pieces = [] if any(split for _, split in earlier) else fact.get("pieces", [])
            earlier.append((fact["micros"] / 1e6, [cube + tuple(piece["fixes"]) for piece in pieces]))
    return attempts


def replay(attempts, workers):
    """When the last attempt ends, if each starts once a worker is free and its subproblem has been split off."""
    waiting, running, now = [((), 0)], [], 0.0
    while waiting or running:
        while waiting and len(running) < workers:
            cube, turn = waiting.pop()
            heapq.heappush(running, (now + attempts[cube][turn][0], cube, turn))
        now, cube, turn = heapq.heappop(running)
        if turn + 1 < len(attempts[cube]):
            waiting.append((cube, turn + 1))
        waiting += [(piece, 0) for piece in reversed(attempts[cube][turn][1]) if piece in attempts]
    return now


def measure(binary, board, fine_slice):
    """The figures as Markdown, and whether they meet the targets."""
    with tempfile.TemporaryDirectory() as scratch:
        # The three take turns, as a machine's speed drifts.
        rounds = [
            [
                solve(binary, board, 1),
                solve(binary, board, 1, "--work", f"{scratch}/one-{turn}"),
                solve(binary, board, 2, "--work", f"{scratch}/two-{turn}"),
            ]
            for turn in range(ROUNDS)
        ]
        _, fine = solve(binary, board, 2, "--work", f"{scratch}/fine", "--slice", fine_slice)
        attempts = read_attempts(f"{scratch}/fine")
    (plain, expected), (one, first), (two, second) = map(median_run, zip(*rounds, strict=True))
    if any(answer["value"] != fine["value"] for runs in rounds for _, answer in runs):
        sys.exit("the runs differ in their value")
    lines = [
        f"`{board} --engine auto`, whose optimum is {expected['value']}:",
        "",
        "| run | subproblems | time | ratio |",
        "|---|--:|--:|---|",
        f"| one thread | 1 | {plain:.1f} s | |",
        f"| `--work`, one worker | {first['work']['subproblems']} | {one:.1f} s | {one / plain:.2f} times as long |",
        f"| `--work`, two workers | {second['work']['subproblems']} | {two:.1f} s | {one / two:.2f} times as fast as one |",
        "",
        f"A replay of the {fine['work']['subproblems']} subproblems of a run with `--slice {fine_slice}`:",
        "",
        "| workers | replayed time | speed-up over one worker | over the run without `--work` |",
        "|--:|--:|--:|--:|",
    ]
    for workers in REPLAYED_WORKERS:
        seconds = replay(attempts, workers)
        lines.append(f"| {workers:,} | {seconds:.2f} s | {replay(attempts, 1) / seconds:.1f} | {plain / seconds:.1f} |")
    return "\n".join(lines) + "\n", one / plain <= MOST_OVERHEAD and one / two >= LEAST_SPEED_UP


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--board", default="hexagon-rooks --size 21", help="one that takes about a minute")
    parser.add_argument("--slice", default="0.1", help="for the run that is replayed")
    parser.add_argument("--write", type=Path, help="a page whose figures, between the marks, are replaced")
    arguments = parser.parse_args()
    figures, is_met = measure(arguments.binary, arguments.board, arguments.slice)
    print(figures)
    print(
        f"at most {MOST_OVERHEAD} times as long, and at least {LEAST_SPEED_UP} times as fast:",
        "met" if is_met else "MISSED",
    )
    if arguments.write:
        marks = r"(?s)(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)"
        arguments.write.write_text(re.sub(marks, lambda _: figures, arguments.write.read_text()))
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
