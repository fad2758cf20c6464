"""Outside 0-1 programs, against the recorded times of the fastest of CP-SAT, SCIP, RC2 and Exact."""

import json
from collections import defaultdict
from statistics import geometric_mean

from bench import Bench
from cases import baseline
from timing import heading, require, row

LIMIT = 5.0
# Any quicker time counts as this, as the start of a process takes a good part of it.
QUICKEST = 0.01


def programs(bench: Bench) -> None:
    ours = {case: answer for case, answer in baseline(bench).items() if case.group == "programs"}
    if not ours:
        return
    known = json.loads((bench.folder / "programs/answers.json").read_text())
    families: dict[str, list[tuple[bool, bool, float]]] = defaultdict(list)
    for case, answer in ours.items():
        theirs = known[case.name]
        if answer["done"] and theirs["status"] != "open":
            require((answer["status"] == "infeasible") == (theirs["status"] == "infeasible"), case.name)
            require(theirs["optimum"] in (None, answer["value"]), case.name)
        gain = max(theirs["seconds"] or LIMIT, QUICKEST) / max(answer["seconds"] if answer["done"] else LIMIT, QUICKEST)
        families[case.name.split("/")[0]].append((answer["done"], theirs["status"] != "open", gain))
    heading("Outside programs", ["family", "files", "gridproof proves", "the peers prove", "faster by", "at the least"])
    everything = [each for family in families.values() for each in family]
    for family, results in (families | {"all": everything}).items():
        proved, by_peers, gains = zip(*results, strict=True)
        row([family, len(results), sum(proved), sum(by_peers), f"{geometric_mean(gains):.2g}×", f"{min(gains):.2g}×"])
