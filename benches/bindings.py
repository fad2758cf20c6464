#!/usr/bin/env python3
"""What a call from Python costs, and what a second Python thread gains.

    pip install . && benches/bindings.py

It needs two idle cores and takes about a minute. It exits with 1 if a target is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import gridproof as gp

SMALL_BOARDS = 10_000
MOST_SECONDS = 1.0
LEAST_SPEED_UP = 1.7
REPEATS = 5


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def small_boards() -> float:
    """The median time of a loop over different boards, each given as rows."""
    model = gp.Model("firenet")
    boards = [str(model.generate(4, density=0.25, seed=seed)).split() for seed in range(SMALL_BOARDS)]

    def loop() -> None:
        for rows in boards:
            answer = model.solve(rows, engine="auto")
            if answer.status != "optimal" or not answer.value:
                sys.exit(f"no answer for {rows}")

    return statistics.median(seconds(loop) for _ in range(REPEATS))


def threads() -> tuple[float, float]:
    """The median times of one thread and of two on the same harder boards."""
    model = gp.Model("queen-domination")
    boards = [model.generate(13, density=0.02, seed=seed) for seed in range(48)]

    def solve(board: gp.Board) -> int | None:
        return model.solve(board, engine="auto").value

    def pool(workers: int) -> float:
        with ThreadPoolExecutor(workers) as executor:
            return seconds(lambda: list(executor.map(solve, boards)))

    one, two = zip(*((pool(1), pool(2)) for _ in range(REPEATS)), strict=True)
    return statistics.median(one), statistics.median(two)


def main() -> int:
    loop, (one, two) = small_boards(), threads()
    print("| work | time | target |\n|---|--:|---|")
    print(f"| {SMALL_BOARDS:,} Fire Net boards of 4×4 | {loop:.2f} s | under {MOST_SECONDS:g} s |")
    print(f"| 48 boards of queen domination, 13×13, on one thread | {one:.2f} s | |")
    print(f"| on two threads | {two:.2f} s, {one / two:.2f} times as fast | at least {LEAST_SPEED_UP} times |")
    return 0 if loop < MOST_SECONDS and one / two >= LEAST_SPEED_UP else 1


if __name__ == "__main__":
    sys.exit(main())
