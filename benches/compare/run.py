#!/usr/bin/env python3
"""Races gridproof against other solvers, one process at a time, and prints the tables of docs/performance.md.

needs: pip install ortools scipy pyscipopt python-sat; g++; GNU time
`unidom` is taken from the PATH, and the contest programs and official data from ../shared. What is missing is left out.
"""

import argparse
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from boards import LAMPS, Board, planted_lights, scatter
from suite import suite
from timing import Argument, Run, duration, heading, in_turns, megabytes, ratio, require, row, run, run_once

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SHARED = ROOT.parent / "shared"
LIMIT = 20
ALONE: list[Argument] = ["--engine", "auto", "--threads", 1]


@dataclass
class Bench:
    binary: Path
    folder: Path
    seed: int

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.folder / name
        with path.open("w") as file:
            file.writelines(line + "\n" for line in lines)
        return path

    def command(self, *arguments: Argument, form: str = "judge") -> list[Argument]:
        return [self.binary, "solve", *arguments, "--format", form]

    def solve(self, *arguments: Argument, form: str = "judge") -> Run:
        return run(self.command(*arguments, form=form))

    def suite(self) -> list[tuple[str, str, Path]]:
        boards = [(model, name, board) for model, named in suite(self.seed).items() for name, board in named.items()]
        return [(model, f"`{model}/{name}`", self.write(f"{model}-{name}", board)) for model, name, board in boards]


def peer(name: str, model: str, path: Path) -> dict[str, Any]:
    command = [sys.executable, str(HERE / "peer.py"), name, model, str(path), str(LIMIT)]
    answer: dict[str, Any] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return answer


def claim(answer: dict[str, Any]) -> str:
    if answer["status"] == "optimal":
        return str(answer["value"])
    ends = sorted(round(end) for end in (answer["value"], answer["bound"]) if end is not None)
    return " to ".join(map(str, ends)) if len(ends) == 2 else "nothing"


def race(model: str, name: str, path: Path, ours: Run) -> tuple[float, bool, bool]:
    """Prints one board's row, and returns how much faster we are, and whether we and the peers prove it."""
    [answer], theirs = ours.answers(), peer("best", model, path)
    proofs = [each["status"] == "optimal" for each in (answer, theirs)]
    spans = [
        sorted([each["value"], each["bound"]])
        for each in (answer, theirs)
        if None not in (each["value"], each["bound"])
    ]
    require(
        len(spans) < 2 or max(span[0] for span in spans) <= min(span[1] for span in spans) + 1e-6, f"{name}: {theirs}"
    )
    seconds = ours.seconds if proofs[0] else LIMIT
    best = f"{theirs['peer']}, {duration(theirs['seconds'])}" if proofs[1] else f"none: {claim(theirs)}"
    row([name, claim(answer), duration(seconds), best, ratio(theirs["seconds"], seconds)])
    return theirs["seconds"] / seconds, proofs[0], proofs[1]


RACE_COLUMNS = ["board", "optimum", "gridproof", "best peer", "faster by"]


def against_peers(bench: Bench) -> None:
    heading("The suite", RACE_COLUMNS)
    results = []
    for model, name, path in bench.suite():
        results.append(race(model, name, path, bench.solve(model, path, *ALONE, "--time-limit", LIMIT, form="json")))
    gains, ours, theirs = zip(*results, strict=True)
    mean = math.exp(sum(map(math.log, gains)) / len(gains))
    print(
        f"\nGeometric mean {mean:.0f}×, least {min(gains):.1f}×. Proved: gridproof {sum(ours)}, the peers {sum(theirs)}."
    )


def unproved(bench: Bench) -> None:
    heading("Boards that nobody proves", ["board", "gridproof", "the peers' best value and best bound"])
    boards = [
        ("lights", "planted70-60", planted_lights(60, 60, 0.7, bench.seed)),
        ("knight-domination", "open-20", ["." * 20] * 20),
    ]
    for model, name, board in boards:
        path = bench.write(name, board)
        [answer] = bench.solve(model, path, *ALONE, "--time-limit", LIMIT, form="json").answers()
        row([f"`{model}/{name}`", claim(answer), claim(peer("best", model, path))])


def agreement(bench: Bench) -> None:
    heading("The suite with `--require agreed`", ["board", "time", "second family"])
    agreed = 0
    for model, name, path in bench.suite():
        ours = run_once(bench.command(model, path, "--require", "agreed", "--time-limit", LIMIT, form="json"))
        [answer] = ours.answers()
        require(answer["crosscheck"] != "disagreed", name)
        others = [
            each["name"] for each in answer["engines"] if each["family"] != "native" and each["status"] == "optimal"
        ]
        agreed += answer["crosscheck"] == "agreed"
        row([name, duration(ours.seconds), ", ".join(others) or "none"])
    print(f"\nAgreed: {agreed}.")


def specialists(bench: Bench) -> None:
    heading("Specialists, and growth", ["work", "gridproof", "against", "its time", "its time over ours"])

    def versus(work: str, ours: Run, rival: str, seconds: float, memory: str = "") -> None:
        require(ours.code == 0, work)
        row([work, duration(ours.seconds) + memory, rival, duration(seconds), ratio(seconds, ours.seconds)])

    large, larger = (bench.write(f"walls-{n}", scatter(n, n, "X", 0.2, bench.seed)) for n in (1000, 3162))
    ours, theirs = bench.solve("firenet", large, *ALONE), peer("scipy-matching", "firenet", large)
    require(int(ours.output) == theirs["value"], "Fire Net 1000×1000")
    memory = f", {megabytes(bench.command('firenet', large, *ALONE)):.0f} MB"
    *times, scipy = in_turns(
        lambda: run_once(bench.command("firenet", large, *ALONE)).seconds,
        lambda: run_once(bench.command("firenet", large, *ALONE, form="json")).seconds,
        lambda: peer("scipy-matching", "firenet", large)["seconds"],
    )
    plain, listed = (Run(seconds, ours.code, ours.output) for seconds in times)
    versus("Fire Net 1000×1000, 20% walls", plain, "SciPy's matching call", scipy, memory)
    versus("the same", plain, "gridproof on 3162×3162", bench.solve("firenet", larger, *ALONE).seconds)
    versus("the same, listing every piece as JSON", listed, "SciPy's matching call", scipy)

    planted = bench.write("planted", planted_lights(200, 200, 0.4, bench.seed))
    three = bench.solve("lights", planted, *ALONE, "--set", "specials=3")
    require(three.code == 0, "three special lamps")
    versus("`lights/planted40-200`", bench.solve("lights", planted, *ALONE), "`--set specials=3`", three.seconds)

    for size in (12, 13) if shutil.which("unidom") else ():
        rival = run(["unidom", "-I", "queen", "-n", size, "-S", "MDD"])
        ours = bench.solve("queen-domination", "--size", size, *ALONE)
        require(ours.output.strip() == rival.output.splitlines()[-2].split()[0], f"queens {size}")
        versus(f"queen domination {size}×{size}", ours, "`unidom -S MDD`", rival.seconds)
    two, one = (bench.command("queen-domination", "--size", 14, "--engine", "auto", "--threads", n) for n in (2, 1))
    ours = run_once(two)
    require(ours.output == run_once(one).output == "8\n", "queens 14, which OEIS A075458 gives as 8")
    ours.seconds, alone = in_turns(lambda: run_once(two).seconds, lambda: run_once(one).seconds)
    versus("queen domination 14×14, two threads", ours, "one thread", alone)

    official = SHARED / "data/contests/nocheating_set2.in"
    if official.exists():
        ours = bench.solve("no-cheating", official, *ALONE)
        require(ours.output == official.with_suffix(".out").read_text(), official.name)
        row([f"`{official.name}`", duration(ours.seconds), "", "", ""])
    else:
        print(f"\nLeft out: {official.name} is not in ../shared.")
    if not shutil.which("unidom"):
        print("\nLeft out: `unidom` is not on the PATH.")


def small_firenets(count: int) -> Iterable[str]:
    for board in range(count):
        cells = f"{board * 40503 % 65536:016b}".replace("0", ".").replace("1", "X")
        yield from ["4", cells[:4], cells[4:8], cells[8:12], cells[12:]]
    yield "0"


def sparse_bank(rng: random.Random) -> Board:
    """Fifteen fragile rooms, lit by lamps that stand close enough together to overlap."""
    top, left = rng.randrange(1, 190), rng.randrange(1, 190)
    rooms: set[tuple[int, int]] = set()
    while len(rooms) < 15:
        r, c, shape = top + rng.randrange(6), left + rng.randrange(6), LAMPS[0 if rooms else rng.randrange(4)]
        grown = rooms | {(r + dr, c + dc) for dr, dc in shape}
        rooms = grown if len(grown) <= 15 else set()
    board = ["#" * 200] * 200
    for r, c in rooms:
        board[r] = board[r][:c] + "." + board[r][c + 1 :]
    return board


def batches(bench: Bench) -> None:
    heading("Contest batches", ["batch", "contest program", "`auto`", "`backtrack`", "`all`, every board agreed"])
    rng = random.Random(bench.seed)
    banks = bench.write("banks", [line for _ in range(1000) for line in ["200 200", *sparse_bank(rng)]] + ["0 0"])
    for model, name, path in [
        ("firenet", "10,000 Fire Net boards of 4×4", bench.write("some", small_firenets(10_000))),
        ("firenet", "all 65,536 of them", bench.write("all", small_firenets(65_536))),
        ("lights", "1,000 Lights boards of 200×200 with 15 fragile rooms", banks),
    ]:
        source, baseline = SHARED / f"baselines/{model}.cpp", "not in ../shared"
        if source.exists():
            subprocess.run(["g++", "-O2", "-w", "-o", bench.folder / model, source], check=True)
            baseline = duration(run([bench.folder / model], stdin=path).seconds)
        auto, backtrack, every = (bench.solve(model, path, "--engine", each) for each in ("auto", "backtrack", "all"))
        require(auto.code == 0 and auto.output == backtrack.output == every.output, name)
        require(all(each["crosscheck"] == "agreed" for each in bench.solve(model, path, form="json").answers()), name)
        memory = megabytes(bench.command(model, path))
        row(
            [
                name,
                baseline,
                duration(auto.seconds),
                duration(backtrack.seconds),
                f"{duration(every.seconds)}, {memory:.0f} MB",
            ]
        )

    heading("A long file, with `auto`", ["Fire Net boards of 4×4", "time", "memory"])
    for count in (100_000, 1_000_000):
        command = bench.command("firenet", bench.write("long", small_firenets(count)), "--engine", "auto")
        row([f"{count:,}", duration(run(command).seconds), f"{megabytes(command):.0f} MB"])


def engines(bench: Bench) -> None:
    names = ["sat", "ilp", "backtrack"]
    heading("Each engine alone", ["board", *(f"`{name}`" for name in names), "best peer"])
    for model, name, board in [
        ("firenet", "Fire Net 30×30, empty", ["." * 30] * 30),
        ("firenet", "Fire Net 20×20, 20% walls", scatter(20, 20, "X", 0.2, bench.seed)),
        ("lights", "Lights 8×8, open", ["." * 8] * 8),
    ]:
        path = bench.write("single", board)
        runs = [bench.solve(model, path, "--engine", each, "--threads", 1, "--time-limit", LIMIT) for each in names]
        theirs = peer("best", model, path)
        require(all(each.output == f"{theirs['value']}\n" for each in runs), name)
        row([name, *(duration(each.seconds) for each in runs), f"{theirs['peer']}, {duration(theirs['seconds'])}"])


def counting(bench: Bench) -> None:
    heading("Counting, with `auto`", ["board", "solutions", "time"])
    published = [
        ("queens", "12", 14_200),
        ("queen-domination", "8", 4_860),
        ("kings", "10", 32_572_756),
        ("pentominoes", "6x10", 9_356),
    ]
    for model, size, count in published:
        ours = run([bench.binary, "count", model, "--size", size, *ALONE, "--format", "judge"])
        require(ours.output == f"{count}\n", f"{model} {size}")
        row([f"`{model} --size {size}`", f"{count:,}", duration(ours.seconds)])


SECTIONS: dict[str, Callable[[Bench], None]] = {
    "suite": against_peers,
    "unproved": unproved,
    "agreement": agreement,
    "specialists": specialists,
    "batches": batches,
    "engines": engines,
    "counting": counting,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the tables to make")
    parser.add_argument("--seed", type=int, default=1, help="another seed gives other boards of the same kinds")
    parser.add_argument("--binary", type=Path, help="a gridproof to time, in place of a fresh release build")
    options = parser.parse_args()
    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", "target"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.binary or ROOT / "target/release/gridproof", Path(folder), options.seed)
        for section in options.only:
            SECTIONS[section](bench)


if __name__ == "__main__":
    main()
