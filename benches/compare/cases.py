"""Every board, program and count on which gridproof races itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pace
from bench import SHARED, Answer, Bench, require_consistent, unpacked
from pencil import large_puzzles
from research import source
from timing import Argument, require, run_once

PROGRAMS = SHARED / "data/programs.tar.xz"
# The largest side that a peer proves, and one that takes gridproof about a second.
RESEARCH_SIDES = {
    "connected-domination": (6, 10),
    "costas": (13, 17),
    "gardner-queens": (7, 11),
    "grid-domination": (18, 20),
    "hexagon-rooks": (15, 19),
    "no-square": (8, 9),
    "no-three-adjacent": (9, 12),
    "no-three-in-line": (11, 15),
    "peaceable-queens": (8, 10),
    "snake": (7, 9),
    "still-life": (8, 11),
    "zarankiewicz": (7, 8),
}
COUNTS = {"queens": "12", "queen-domination": "8", "kings": "10", "pentominoes": "4x15", "costas": "9", "snake": "6"}
SHARED_COUNTS = {"two-parts": 7, "chordless-cycles": 8, "torus-independent-sets": 10, "hamiltonian-cycles": 8}
# A run shorter than this is made three times, and the quickest counts.
QUICK = 0.05


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    arguments: tuple[Argument, ...]

    def attempt(self, binary: Path, limit: float, engine: str = "auto", threads: int = 1) -> Answer:
        """The answer, with the `seconds` of the whole process and whether it is `done`."""
        options: list[Argument] = ["--engine", engine, "--threads", threads, "--time-limit", limit, "--format", "json"]
        command = [binary, *self.arguments, *options]
        runs = [run_once(command)]
        runs += [run_once(command) for _ in range(2 if runs[0].seconds < QUICK else 0)]
        ended = min(runs, key=lambda each: each.seconds)
        require(ended.code in (0, 1, 3), f"{self.name}: exit code {ended.code}")
        answer = (ended.answers() or [{}])[0]
        require(answer.get("crosscheck") != "disagreed", self.name)
        # Exit code 1 is that of a puzzle that is not unique.
        is_done = ended.code in (0, 1) and answer.get("status") in ("optimal", "infeasible")
        return answer | {"seconds": ended.seconds, "done": is_done}


def require_same(case: Case, one: Answer, other: Answer) -> None:
    same = all(one.get(key) == other.get(key) for key in ("status", "value", "count"))
    require(same or not (one["done"] and other["done"]), f"{case.name}: two answers differ")
    if "bound" in one and "bound" in other:
        require_consistent(case.name, one, other)


def programs(bench: Bench) -> list[Case]:
    paths = [path for path in unpacked(bench, PROGRAMS, "programs/*/*") if bench.wants(path.name)]
    return [Case("programs", f"{path.parent.name}/{path.name}", ("solve", "--program", path)) for path in paths]


def others(bench: Bench) -> Iterator[Case]:
    for model, name, path in bench.suite():
        yield Case("suite", name.strip("`"), ("solve", model, path))
    for kind, paths in large_puzzles(bench).items():
        yield from (Case("pencil", f"{kind}/{path.stem}", ("count", kind, path, "--unique")) for path in paths)
    for model, sides in (RESEARCH_SIDES | {"pentominoes": (8,)}).items():
        yield from (Case("research", f"{model} {side}", ("solve", source(model), "--size", side)) for side in sides)
    for path in unpacked(bench, pace.ARCHIVE, pace.FILES)[::4]:
        yield Case("PACE", f"{path.parent.parent.name}/{path.stem}", ("solve", "--program", path))
    for model, size in COUNTS.items():
        yield Case("counts", f"count {model} {size}", ("count", model, "--size", size))
    for model, side in SHARED_COUNTS.items():
        if (path := SHARED / f"faults/slow-counts/{model}.gp").exists():
            yield Case("counts", f"count {model} {side}", ("count", path, "--size", side))
    sight = [SHARED / "faults/sight.gp", SHARED / "data/pencil/buraitoraito-08jp8_15x15.txt"]
    if all(path.exists() for path in sight):
        yield Case("pencil", "sight.gp", ("solve", *sight))


def baseline(bench: Bench) -> dict[Case, Answer]:
    """What `auto` does on one thread in 5 s. It is measured once for all tables."""
    if not BASELINE:
        cases = [case for case in others(bench) if bench.wants(case.name)] + programs(bench)
        BASELINE.update((case, case.attempt(bench.binary, 5 * bench.scale)) for case in cases)
    return BASELINE


BASELINE: dict[Case, Answer] = {}
