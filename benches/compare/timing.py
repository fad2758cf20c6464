"""Runs whole processes, and prints Markdown tables."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

Argument = str | Path | int | float

# A quick command runs again, until this much time is spent or it has run this often.
REPEAT_SECONDS = 1.5
REPEATS = 5
TURNS = 31


@dataclass
class Run:
    seconds: float
    code: int
    output: str
    errors: str

    def answers(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def run_once(command: Sequence[Argument], stdin: Path | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as output, open(stdin or os.devnull) as source:
        start = time.perf_counter()
        words = [str(word) for word in command]
        ended = subprocess.run(words, stdin=source, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run(seconds, ended.returncode, output.read(), ended.stderr)


def run(command: Sequence[Argument], stdin: Path | None = None, seconds: float = REPEAT_SECONDS) -> Run:
    """The run with the median time."""
    runs = [run_once(command, stdin)]
    while len(runs) < REPEATS and sum(each.seconds for each in runs) < seconds:
        runs.append(run_once(command, stdin))
    return sorted(runs, key=lambda each: each.seconds)[len(runs) // 2]


def in_turns(*runners: Callable[[], float], turns: int = TURNS) -> list[float]:
    """The median times of a close race. Taking turns lets a shared machine's slow spells fall on all."""
    rounds = [[runner() for runner in runners] for _ in range(turns)]
    return [median(times) for times in zip(*rounds, strict=True)]


def run_with_memory(command: Sequence[Argument]) -> tuple[Run, float]:
    """With its peak in megabytes, by GNU time. A child of Python would start with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        ended = run_once(["time", "--quiet", "--format=%M", f"--output={report.name}", *command])
        return ended, int(report.read()) / 1024


def megabytes(command: Sequence[Argument]) -> float:
    return run_with_memory(command)[1]


def require(holds: bool, fault: str) -> None:
    """A time means nothing beside a wrong answer."""
    if not holds:
        sys.exit(f"wrong: {fault}")


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def ratio(slower: float, faster: float) -> str:
    times = slower / faster
    return f"{times:.0f}×" if times >= 10 else f"{times:.1f}×"


def note(text: str) -> None:
    """Progress, which is no part of a table."""
    print(text, file=sys.stderr, flush=True)


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    row(columns)
    print("|" + "---|" * len(columns))


def row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
