"""Large counts: against Graphillion, the sides that are in reach, and on two threads."""

import importlib.util
import json
import sys
from pathlib import Path

from bench import ALONE, HERE, SHARED, Bench, is_there
from timing import Argument, duration, heading, ratio, require, row, run, run_with_memory

SLOW = SHARED / "faults/slow-counts"
AGAINST_GRAPHILLION = {"hamiltonian-cycles": (12, 14), "spanning-trees": (8, 10), "corner-paths": (12,)}
# The least sides that are tried: by `auto`, and by two families.
FIRST_SIDES = {"two-parts": (11, 8), "chordless-cycles": (13, 11), "torus-independent-sets": (13, 10)}


def command(bench: Bench, model: Path, side: int, *options: Argument) -> list[Argument]:
    return [bench.binary, "count", model, "--size", side, "--format", "judge", *options]


def against_graphillion(bench: Bench) -> None:
    if not importlib.util.find_spec("graphillion"):
        print("\nLeft out: Graphillion. `pip install graphillion` gets it.")
        return
    heading("Counts against Graphillion", ["count", "side", "time", "memory", "Graphillion", "its memory", "faster by"])
    for name, sides in AGAINST_GRAPHILLION.items():
        for side in sides if bench.wants(name) else ():
            ours, own_memory = run_with_memory(command(bench, HERE / f"models/{name}.gp", side, *ALONE))
            peer: list[Argument] = [
                "env",
                "OMP_NUM_THREADS=1",
                sys.executable,
                HERE / "graphillion_peer.py",
                name,
                side,
            ]
            ended, memory = run_with_memory(peer)
            theirs = ended.answers()[0]
            require(ours.output == theirs["count"] + "\n", f"{name} {side}")
            figures = [
                duration(ours.seconds),
                f"{own_memory:,.0f} MB",
                duration(theirs["seconds"]),
                f"{memory:,.0f} MB",
            ]
            row([f"`{name}`", side, *figures, ratio(theirs["seconds"], ours.seconds)])


def reach(bench: Bench, name: str, side: int, limit: float, *options: Argument) -> str:
    """The last side that is counted within the limit, of those that are published."""
    published, last = json.loads((SLOW / "sequences.json").read_text())[name]["values"], f"below {side}"
    while str(side) in published:
        ended = run(command(bench, SLOW / f"{name}.gp", side, "--time-limit", limit * bench.scale, *options), seconds=0)
        if ended.code != 0:
            break
        require(ended.output == f"{published[str(side)]}\n", f"{name} {side}")
        side, last = side + 1, f"{side} in {duration(ended.seconds)}"
    return last


def counts(bench: Bench) -> None:
    against_graphillion(bench)
    if is_there(SLOW):
        heading("Sides counted", ["count", "by `auto`, in 10 s", "agreed, in 60 s"])
        for name, (alone, agreed) in FIRST_SIDES.items():
            if bench.wants(name):
                both = reach(bench, name, agreed, 60, "--require", "agreed", "--engine", "dp,sat", "--threads", 1)
                row([f"`{name}`", reach(bench, name, alone, 10, *ALONE), both])
    model = HERE / "models/hamiltonian-cycles.gp"
    one, two = (
        run(command(bench, model, 14, "--engine", "auto", "--threads", threads), seconds=4) for threads in (1, 2)
    )
    print(
        f"\n`hamiltonian-cycles` 14 on two threads: {duration(two.seconds)}, {ratio(one.seconds, two.seconds)} as fast."
    )
