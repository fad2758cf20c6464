"""The large puzzles and the research problems that speak of groups, forests and hexagons."""

import json
from statistics import median

from bench import ALONE, SHARED, Bench, is_there
from timing import duration, heading, require, row, run_with_memory

GROUPS = SHARED / "groups"
SIDES = {"decycling": 10, "pentomino-exclusion": 10, "no-equilateral": 11, "jigsaws": 6, "connected-kings": 9}


def groups(bench: Bench) -> None:
    if not is_there(GROUPS):
        return
    limit = ["--time-limit", str(10 * bench.scale)]
    heading("Puzzles with groups", ["kind", "solved in 10 s", "median", "slowest of these", "most memory"])
    for folder in sorted(GROUPS.glob("puzzles/*/large")):
        kind = folder.parent.name
        if not bench.wants(kind):
            continue
        model = GROUPS / f"models/{kind}.gp"
        runs = [run_with_memory(bench.command(model, path, *ALONE, *limit)) for path in sorted(folder.glob("*.txt"))]
        require(all(ended.code == 3 or ended.output == "0\n" for ended, _ in runs), kind)
        solved = [ended.seconds for ended, _ in runs if ended.code == 0]
        times = [duration(median(ended.seconds for ended, _ in runs)), duration(max(solved))]
        row([f"`{kind}`", f"{len(solved)} of {len(runs)}", *times, f"{max(memory for _, memory in runs):,.0f} MB"])
    heading("Problems with groups", ["model", "side", "answer", "time"])
    sequences = json.loads((GROUPS / "sequences.json").read_text())
    for name, side in SIDES.items():
        if bench.wants(name):
            verb = "count" if sequences[name]["question"] == "count" else "solve"
            ended, _ = run_with_memory([bench.binary, verb, name, "--size", side, "--format", "judge", *ALONE, *limit])
            published = sequences[name]["values"].get(str(side))
            require(ended.code == 3 or published in (None, int(ended.output)), f"{name} {side}")
            row([f"`{name}`", side, ended.output.strip() or "none", duration(ended.seconds)])
